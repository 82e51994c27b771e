package geo

import "math"

// earthRadius is in metres. The Earth is taken for a sphere, which is out by up to 0.5%.
const earthRadius = 6372797.560856

const radiansPerDegree = math.Pi / 180

// A position is a point in the form that distances are worked out from.
type position struct{ longitude, latitude, cosLatitude float64 }

func (p Point) position() position {
	latitude := float64(p.Latitude * radiansPerDegree)
	return position{float64(p.Longitude * radiansPerDegree), latitude, cos(latitude)}
}

// Distance returns the metres between two valid points, along a great circle.
func Distance(a, b Point) float64 { return a.position().distanceTo(b.position()) }

// distanceTo is the haversine formula.
func (p position) distanceTo(q position) float64 {
	across := absSin((q.longitude - p.longitude) / 2)
	if across == 0 {
		return p.northSouthTo(q)
	}
	up := absSin((q.latitude - p.latitude) / 2)
	haversine := float64(up*up) + float64(p.cosLatitude*q.cosLatitude*across*across)
	return 2 * earthRadius * asin(math.Sqrt(haversine))
}

func (p position) northSouthTo(q position) float64 {
	return earthRadius * math.Abs(q.latitude-p.latitude)
}

// eastWestTo returns the distance to q from p's meridian at q's latitude.
func (p position) eastWestTo(q position) float64 {
	return q.distanceTo(position{p.longitude, q.latitude, q.cosLatitude})
}
