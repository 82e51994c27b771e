//go:build linux

package main

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/redcon"
)

// A template is a command whose arguments are separated by spaces and may hold:
//
//	{N}   a field: 8 digits, with leading zeros, for a number below N
//	{~N}  a field that is random even in a set-up
//	<N>   N bytes of filler
//
// Under load, every field is drawn uniformly and on its own. A set-up sends each combination of
// the {N} fields once, so "HSET user:{1000} field:{3} <16>" makes 1,000 hashes of 3 fields.
// Fields have a fixed width, so a request is encoded once and only its digits change.
const (
	placeholders = `\{(~?)(\d+)\}|<(\d+)>`
	filler       = "x"
	fieldWidth   = 8
	fieldLimit   = 100_000_000
)

type field struct {
	offset       int // of its digits in the batch
	limit        uint64
	alwaysRandom bool
}

// A batch is a pipeline of encoded requests.
type batch struct {
	bytes  []byte
	ends   []int // where each request ends
	fields []field
	random rand.PCG
}

// newBatch encodes size requests, taking the templates in turn.
func newBatch(templates []string, size int) (*batch, error) {
	if len(templates) == 0 || size < 1 || size%len(templates) != 0 {
		return nil, fmt.Errorf("a pipeline of %d cannot be made of %d templates", size, len(templates))
	}
	b := new(batch)
	b.random.Seed(rand.Uint64(), rand.Uint64())
	pattern := regexp.MustCompile(placeholders)
	for i := range size {
		words := strings.Fields(templates[i%len(templates)])
		b.bytes = redcon.AppendArray(b.bytes, len(words))
		for _, word := range words {
			if err := b.appendArgument(word, pattern); err != nil {
				return nil, fmt.Errorf("template argument %q: %w", word, err)
			}
		}
		b.ends = append(b.ends, len(b.bytes))
	}
	return b, nil
}

func (b *batch) appendArgument(word string, pattern *regexp.Regexp) error {
	var arg string
	var fields []field
	for _, match := range pattern.FindAllStringSubmatch(word, -1) {
		before, after, _ := strings.Cut(word, match[0])
		arg, word = arg+before, after
		n, err := strconv.Atoi(match[2] + match[3])
		switch {
		case err != nil:
			return err
		case match[3] != "":
			arg += strings.Repeat(filler, n)
		case n < 1 || n > fieldLimit:
			return fmt.Errorf("a field has from 1 to %d values", fieldLimit)
		default:
			fields = append(fields, field{offset: len(arg), limit: uint64(n), alwaysRandom: match[1] != ""})
			arg += strings.Repeat("0", fieldWidth)
		}
	}
	arg += word
	b.bytes = redcon.AppendBulkString(b.bytes, arg)
	start := len(b.bytes) - len("\r\n") - len(arg)
	for _, f := range fields {
		f.offset += start
		b.fields = append(b.fields, f)
	}
	return nil
}

// shuffle draws every field anew.
func (b *batch) shuffle() {
	for _, f := range b.fields {
		n, _ := bits.Mul64(b.random.Uint64(), f.limit)
		putDigits(b.bytes[f.offset:], n)
	}
}

// draw is an endless [source] of the batch, shuffled each time.
func (b *batch) draw() ([]byte, int) {
	b.shuffle()
	return b.bytes, len(b.ends)
}

// fieldsOf returns the fields of one request, in a batch made of one template.
func (b *batch) fieldsOf(request int) []field {
	each := len(b.fields) / len(b.ends)
	return b.fields[request*each:][:each]
}

// combinations returns how many requests a set-up sends, for a batch made of one template.
func (b *batch) combinations() int {
	total := 1
	for _, f := range b.fieldsOf(0) {
		if !f.alwaysRandom {
			total *= int(f.limit)
		}
	}
	return total
}

// enumerate writes the combinations from first on, as many as there are and as fit. It returns
// those requests and their number.
func (b *batch) enumerate(first int) ([]byte, int) {
	b.shuffle()
	count := min(len(b.ends), b.combinations()-first)
	for request := range count {
		n := uint64(first + request)
		for _, f := range b.fieldsOf(request) {
			if !f.alwaysRandom {
				putDigits(b.bytes[f.offset:], n%f.limit)
				n /= f.limit
			}
		}
	}
	return b.bytes[:b.ends[count-1]], count
}

// putDigits writes n as 8 decimal digits. It splits n into two lanes of four digits, four of two
// and eight of one, dividing all the lanes of a word with one multiplication and a shift.
func putDigits(dst []byte, n uint64) {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f_0000007f // each lane / 100
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f_000f_000f_000f // each lane / 10
	binary.LittleEndian.PutUint64(dst, high|(twos-10*high)<<8|0x30303030_30303030)
}
