//go:build linux

package main

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/tidwall/redcon"
)

const (
	traceKeys   = 1_000_000
	traceLength = 2_000_000
	traceBatch  = 200
	traceValue  = 100 // bytes
	traceLimit  = 8   // MB of maxmemory
)

// A trace gives the number of the key that the ith read is for.
type trace func(i int, random *rand.Rand) int

// skewed follows Zipf's law: the chance of the nth key falls as n to the power of 0.99.
func skewed(_ int, random *rand.Rand) int {
	const power = 1 - 0.99
	return int(math.Pow(1+random.Float64()*(math.Pow(traceKeys, power)-1), 1/power))
}

// scanning is skewed, but the last quarter of every 400,000 reads goes once through other keys.
func scanning(i int, random *rand.Rand) int {
	if i%400_000 >= 300_000 {
		return traceKeys + i
	}
	return skewed(i, random)
}

// shifting reads evenly from 50,000 keys, of which the oldest gives way to a new one every ten reads.
func shifting(i int, random *rand.Rand) int { return i/10 + random.IntN(50_000) }

// replay uses a server as an application uses a cache: it reads keys, and stores those that were
// missing. It returns the share that were not, in the second half.
func replay(keyOf trace, do func(request []byte) (redcon.RESP, error)) (float64, error) {
	random, value := rand.New(rand.NewPCG(1, 1)), strings.Repeat(filler, traceValue)
	missed := 0
	for i := 0; i < traceLength; i += traceBatch {
		read, write := []string{"MGET"}, []string{"MSET"}
		for j := range traceBatch {
			read = append(read, "key:"+strconv.Itoa(10_000_000+keyOf(i+j, random)))
		}
		values, err := do(encode(read...))
		if err != nil {
			return 0, err
		}
		values.ForEach(func(v redcon.RESP) bool {
			if read = read[1:]; len(v.Data) == 0 {
				write = append(write, read[0], value)
			}
			return true
		})
		if i >= traceLength/2 {
			missed += len(write) / 2
		}
		if len(write) > 1 {
			if _, err := do(encode(write...)); err != nil {
				return 0, err
			}
		}
	}
	return 1 - float64(missed)/(traceLength/2), nil
}
