package lua

import (
	"cmp"
	"math"
)

func (m *Machine) mathLibrary() *Table {
	const radiansPerDegree = math.Pi / 180
	t := m.NewLibrary(map[string]GoFunction{
		"abs":        unary(math.Abs),
		"acos":       unary(math.Acos),
		"asin":       unary(math.Asin),
		"atan":       unary(math.Atan),
		"atan2":      binary(math.Atan2),
		"ceil":       unary(math.Ceil),
		"cos":        unary(signed(math.Cos)),
		"cosh":       unary(math.Cosh),
		"deg":        unary(func(x float64) float64 { return x / radiansPerDegree }),
		"exp":        unary(math.Exp),
		"floor":      unary(math.Floor),
		"fmod":       binary(func(x, y float64) float64 { return signNaN(math.Mod(x, y), x, y) }),
		"frexp":      mathFrexp,
		"ldexp":      binary(func(x, y float64) float64 { return math.Ldexp(x, int(int32(Truncate(y)))) }),
		"log":        unary(math.Log),
		"log10":      unary(log10),
		"max":        extreme(func(x, best float64) bool { return x > best }),
		"min":        extreme(func(x, best float64) bool { return x < best }),
		"modf":       mathModf,
		"pow":        binary(power),
		"rad":        unary(func(x float64) float64 { return x * radiansPerDegree }),
		"random":     mathRandom,
		"randomseed": mathRandomSeed,
		"sin":        unary(signed(math.Sin)),
		"sinh":       unary(math.Sinh),
		"sqrt":       unary(signed(math.Sqrt)),
		"tan":        unary(signed(math.Tan)),
		"tanh":       unary(math.Tanh),
	})
	t.SetString("mod", t.GetString("fmod"))
	t.SetString("pi", Number(math.Pi))
	t.SetString("huge", Number(math.Inf(1)))
	return t
}

func unary(f func(float64) float64) GoFunction {
	return func(m *Machine) int { return m.Return(NumberValue(f(m.CheckNumber(1)))) }
}

func binary(f func(x, y float64) float64) GoFunction {
	return func(m *Machine) int {
		y := m.CheckNumber(2) // Redis judges this one first.
		return m.Return(NumberValue(f(m.CheckNumber(1), y)))
	}
}

func extreme(beats func(x, best float64) bool) GoFunction {
	return func(m *Machine) int {
		best := m.CheckNumber(1)
		for i := 2; i <= m.NArgs(); i++ {
			if x := m.CheckNumber(i); beats(x, best) {
				best = x
			}
		}
		return m.Return(NumberValue(best))
	}
}

// signNaN gives a result that is NaN the sign that it has in C on x86-64, which scripts see when
// they print it: that of an operand that is NaN, or else a minus.
func signNaN(result, x, y float64) float64 {
	switch {
	case !math.IsNaN(result):
		return result
	case math.IsNaN(x):
		return x
	case math.IsNaN(y):
		return y
	}
	return math.Copysign(result, -1)
}

func signed(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return signNaN(f(x), x, x) }
}

// modulo is the manual's definition of %. The conversion keeps Go from fusing two roundings.
func modulo(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// power is math.Pow, but computes whole powers in twice the precision, as a sum of two floats.
// math.Pow rounds at each squaring, so its 10^33 is not the 1e33 that C gives.
func power(x, y float64) float64 {
	rough := math.Pow(x, y)
	if size := math.Abs(rough); y != math.Trunc(y) || math.Abs(y) > 1<<32 || !(1e-290 < size && size < 1e290) {
		return signNaN(rough, x, y)
	}
	result, square := wide{high: 1}, wide{high: x}
	for n := uint64(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 == 1 {
			result = result.times(square)
		}
		square = square.times(square)
	}
	if y >= 0 {
		return result.high
	}
	inverse := 1 / result.high
	return inverse + inverse*(math.FMA(-inverse, result.high, 1)-inverse*result.low)
}

// wide is the number high + low, where low is what rounding to high loses.
type wide struct{ high, low float64 }

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	lost := math.FMA(a.high, b.high, -product) + (a.high*b.low + a.low*b.high)
	high := product + lost
	return wide{high, lost - (high - product)}
}

// log10 is exact for powers of ten, which math.Log10 is not. Scripts count digits with it.
func log10(x float64) float64 {
	rough := math.Log10(x)
	if whole := math.Round(rough); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return rough
}

func mathFrexp(m *Machine) int {
	fraction, exponent := math.Frexp(m.CheckNumber(1))
	m.Push(Number(fraction))
	m.Push(Number(exponent))
	return 2
}

func mathModf(m *Machine) int {
	x := m.CheckNumber(1)
	whole, fraction := math.Modf(x)
	if math.IsInf(x, 0) {
		fraction = 0
	}
	m.Push(NumberValue(whole))
	m.Push(NumberValue(math.Copysign(fraction, x)))
	return 2
}

// rand48 is the state of POSIX's lrand48, which Redis uses so that every system gives one sequence.
type rand48 uint64

const initialRandom rand48 = 0x1234ABCD330E

func seedRand48(seed int32) rand48 { return rand48(uint32(seed))<<16 | 0x330E }

// SeedRandom restarts math.random's sequence. math.randomseed does so for one call only.
func (m *Machine) SeedRandom(seed int32) { m.random = seedRand48(seed) }

// next returns a number from 0 up to but not including 1.
func (r *rand48) next() float64 {
	*r = (*r*0x5DEECE66D + 0xB) % (1 << 48)
	return float64(*r>>17%math.MaxInt32) / math.MaxInt32
}

func mathRandomSeed(m *Machine) int {
	seeded := seedRand48(int32(m.CheckInt(1)))
	m.seeded = &seeded
	return 0
}

func mathRandom(m *Machine) int {
	r, n := cmp.Or(m.seeded, &m.random).next(), m.NArgs()
	if n == 0 {
		return m.Return(Number(r))
	}
	if n > 2 {
		m.Errorf("wrong number of arguments")
	}
	low := 1
	if n == 2 {
		low = m.CheckInt(1)
	}
	high := m.CheckInt(n)
	if low > high {
		m.ArgError(n, "interval is empty")
	}
	return m.Return(NumberValue(math.Floor(r*float64(high-low+1)) + float64(low)))
}
