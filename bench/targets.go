//go:build linux

package main

import "slices"

// targets lists what miniredisd promises.
func targets() []target {
	return slices.Concat(
		dataTargets(), persistenceTargets(), cacheTargets(), compactionTargets(), messagingTargets(), scriptTargets(),
		transportTargets(), backendTargets(),
	)
}

func dataTargets() []target {
	getAndSet := func(pipeline string) []string {
		return []string{"GET, pipeline " + pipeline, "SET, pipeline " + pipeline}
	}
	linear := atMost(20, "times") // Twice the ideal leaves room for the smaller size to fit in a cache.
	return []target{
		{name: "GET and SET, pipeline 64", figures: getAndSet("64"), must: ratioOf(2.2), aim: ratioOf(3)},
		{name: "GET and SET, pipeline 16", figures: getAndSet("16"), must: ratioOf(2).or(ofNull(0.8)), aim: ofNull(0.95)},
		{name: "GET and SET, no pipeline", figures: getAndSet("1"), must: ratioOf(0.97), aim: ofNull(1)},
		{
			name:    "Fewer resident bytes a key",
			figures: []string{"Memory, plain key", "Memory, key with a TTL", "Memory, counter"},
			must:    ratioOf(1.35).and(noneUnder(1.2)),
			aim:     ratioOf(1.5),
		},
		{name: "Hold-up while growing", figures: []string{"Growth to 20M keys: longest own work"}, must: atMost(2, "ms")},
		{name: "Memory of an idle connection", figures: []string{"5,000 idle connections: resident, each"}, must: atMost(8000, "B")},
		{name: "CPU with idle connections", figures: []string{"5,000 idle connections: share of a core"}, must: atMost(0.2, "%")},
		{name: "Linear in a value's size", figures: []string{"One SET of 200 MB: full over a tenth"}, must: linear},
		{name: "Linear in arguments", figures: []string{"One EXISTS of 1M keys: full over a tenth"}, must: linear},

		{name: "Collections, pipeline 64", figures: namesOf(collectionSpeeds(), ""), must: ratioOf(2).and(noneUnder(1.2))},
		{name: "Stock redis-benchmark", figures: []string{"redis-benchmark: *"}, must: ratioOf(1.5).and(noneUnder(0.9))},
		{name: "Fewer resident bytes an element", figures: namesOf(collectionSizes(), ""), must: ratioOf(1.25).and(noneUnder(0.953))},
		{name: "Vector commands", figures: namesOf(vectorSpeeds(), ""), must: noneUnder(1)},
		{name: "Hold-up while freeing", figures: namesOf(freeingHoldUps(), ": longest own work"), must: atMost(5, "ms")},
	}
}

func namesOf(rows []row, suffix string) []string {
	names := make([]string, len(rows))
	for i, r := range rows {
		names[i] = r.name + suffix
	}
	return names
}
