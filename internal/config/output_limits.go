package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// outputLimits takes groups of four words: class, hard size, soft size and
// seconds. A class that is not named keeps its limit.
func outputLimits(field *OutputLimits) value {
	return value{
		parseWords: field.parse,
		format: func() string {
			return fmt.Sprintf("normal %s slave %s pubsub %s", field.Normal.format(), field.Replica.format(), field.PubSub.format())
		},
	}
}

func (l OutputLimit) format() string {
	return fmt.Sprintf("%d %d %d", l.Hard, l.Soft, l.SoftSeconds)
}

func (l *OutputLimits) parse(words []string) error {
	const groupSize = 4
	if len(words)%groupSize != 0 {
		return errors.New("Wrong number of arguments in buffer limit configuration.")
	}
	classes := map[string]*OutputLimit{"normal": &l.Normal, "replica": &l.Replica, "slave": &l.Replica, "pubsub": &l.PubSub}
	for group := range slices.Chunk(words, groupSize) {
		limit, ok := classes[strings.ToLower(group[0])]
		if !ok {
			return errors.New("Invalid client class specified in buffer limit configuration.")
		}
		hard, hardErr := ParseMemory(group[1], 0)
		soft, softErr := ParseMemory(group[2], 0)
		seconds, err := strconv.ParseInt(group[3], 10, 64)
		if errors.Join(hardErr, softErr, err) != nil || seconds < 0 || seconds > math.MaxInt32 {
			return errors.New("Error in hard, soft or soft_seconds setting in buffer limit configuration.")
		}
		*limit = OutputLimit{Hard: hard, Soft: soft, SoftSeconds: seconds}
	}
	return nil
}
