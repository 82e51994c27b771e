package geo

import "math"

// A Shape is the part of the Earth that is within three distances of a centre.
type Shape struct {
	centre                       Point
	radius, eastWest, northSouth float64 // in metres, and infinite if there is no such limit
}

// Circle returns the places within a radius, in metres, of a valid point.
func Circle(centre Point, radius float64) Shape {
	return Shape{centre, radius, math.Inf(1), math.Inf(1)}
}

// Box returns a box around a valid point. It has the same width in metres at every latitude, so
// it spans more degrees at the end nearer a pole.
func Box(centre Point, width, height float64) Shape {
	return Shape{centre, math.Inf(1), width / 2, height / 2}
}

// measure returns a position's distance from the centre, which is given as a position too, and
// whether it is inside the shape.
func (s *Shape) measure(centre, p position) (distance float64, inside bool) {
	if centre.northSouthTo(p) > s.northSouth || !math.IsInf(s.eastWest, 1) && centre.eastWestTo(p) > s.eastWest {
		return 0, false
	}
	distance = centre.distanceTo(p)
	return distance, distance <= s.radius
}

// appendWindows appends windows that cover the shape and do not overlap: one, or two if it
// crosses the antimeridian.
func (s *Shape) appendWindows(windows []window) []window {
	const margin = 1e-5 // degrees; about a metre, and far more than any rounding error

	height := min(s.radius, s.northSouth)/earthRadius/radiansPerDegree + margin
	south, north := max(s.centre.Latitude-height, -maxLatitude), min(s.centre.Latitude+height, maxLatitude)

	// A circle is widest where a meridian touches it, and a box at the end nearer a pole.
	width := margin + min(
		longitudeReach(s.radius/earthRadius, s.centre.Latitude),
		2*longitudeReach(s.eastWest/earthRadius/2, max(-south, north)))
	west, east := s.centre.Longitude-width, s.centre.Longitude+width

	switch {
	case width > maxLongitude-1:
		west, east = -maxLongitude, maxLongitude
	case west < -maxLongitude:
		west += 2 * maxLongitude
	case east > maxLongitude:
		east -= 2 * maxLongitude
	}
	if west > east {
		windows = append(windows, newWindow(Point{-maxLongitude, south}, Point{east, north}))
		east = maxLongitude
	}
	return append(windows, newWindow(Point{west, south}, Point{east, north}))
}

// longitudeReach solves sin(reach) cos(latitude) = sin(angle), for an angle in radians and the
// others in degrees. If there is no solution, or only just, every longitude is in reach.
func longitudeReach(angle, latitude float64) float64 {
	if angle < math.Pi/2 {
		if sine := math.Sin(angle) / math.Cos(latitude*radiansPerDegree); sine < 0.999999 {
			return math.Asin(sine) / radiansPerDegree
		}
	}
	return maxLongitude
}
