package geo

import "math"

// STOREDIST shows every bit of a distance. Redis takes its sines from the C library, which all
// but always returns the float64 nearest the truth. Package math is often one off from that, and
// differently so on each processor. These functions carry about 68 bits and round once.

// A wide number is the sum of a float64 and a far smaller one.
type wide struct{ high, low float64 }

const (
	roundedPi = 0x1.921fb54442d18p+1
	restOfPi  = math.Pi - roundedPi
)

// sum returns a+b exactly.
func sum(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high, (a - (high - fromB)) + (b - fromB)}
}

// product returns a*b exactly.
func product(a, b float64) wide {
	high := float64(a * b)
	return wide{high, math.FMA(a, b, -high)}
}

func (w wide) plus(other wide) wide {
	s := sum(w.high, other.high)
	return sum(s.high, s.low+w.low+other.low)
}

func (w wide) times(factor float64) wide {
	p := product(w.high, factor)
	return sum(p.high, math.FMA(w.low, factor, p.low))
}

func (w wide) over(divisor float64) wide {
	high := w.high / divisor
	return sum(high, (math.FMA(-high, divisor, w.high)+w.low)/divisor)
}

const knotsPerRadian = 128

// knots are the sines and cosines of evenly spaced angles up to a right angle, from their Taylor
// series. They never change.
var knots = func() (table [202]struct{ sin, cos wide }) {
	for i := range table {
		angle, term := float64(i)/knotsPerRadian, wide{high: 1}
		for n := 1.0; n < 30; n += 2 {
			table[i].cos = table[i].cos.plus(term)
			term = term.times(angle).over(n)
			table[i].sin = table[i].sin.plus(term)
			term = term.times(-angle).over(n + 1)
		}
	}
	return table
}()

// wideSin returns the sine of an angle from zero to a right angle. With d as the step from the
// nearest knot k, that is sin k + d cos k + (cos d - 1) sin k + (sin d - d) cos k, where the last
// two terms are too small to need more than a float64.
func wideSin(angle wide) wide {
	i := int(math.FMA(angle.high, knotsPerRadian, 0.5))
	k, d := &knots[i], math.FMA(float64(i), -1.0/knotsPerRadian, angle.high)
	dd := d * d
	cosRest := math.FMA(dd, math.FMA(dd, math.FMA(dd, -1.0/720, 1.0/24), -1.0/2), -d*angle.low)
	sinRest := math.FMA(d*dd, math.FMA(dd, math.FMA(dd, -1.0/5040, 1.0/120), -1.0/6), angle.low)

	step := product(k.cos.high, d)
	s := sum(k.sin.high, step.high)
	rest := math.FMA(k.cos.low, d, s.low+step.low+k.sin.low)
	return wide{s.high, math.FMA(k.sin.high, cosRest, math.FMA(k.cos.high, sinRest, rest))}
}

// absSin returns |sin x| for x from -π to π.
func absSin(x float64) float64 {
	angle := wide{high: math.Abs(x)}
	if angle.high > roundedPi/2 {
		angle = sum(roundedPi-angle.high, restOfPi)
	}
	s := wideSin(angle)
	return s.high + s.low
}

// cos returns cos x for x from -π/2 to π/2.
func cos(x float64) float64 {
	angle := sum(roundedPi/2, -math.Abs(x))
	s := wideSin(wide{angle.high, angle.low + restOfPi/2})
	return s.high + s.low
}

// asin returns the angle whose sine is y, which is not negative. It improves on package math by
// one step of Newton's method.
func asin(y float64) float64 {
	if y >= 1 {
		return roundedPi / 2
	}
	x := math.Asin(y)
	s := wideSin(wide{high: x})
	return x + (y-s.high-s.low)/math.Sqrt((1-y)*(1+y))
}
