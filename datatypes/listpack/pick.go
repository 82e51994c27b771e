package listpack

import "miniredisd/datatypes"

// Pick visits groups of stride elements, picked at random. visit is given the pack's bytes from
// the start of the group on, and must not change the pack.
func (p Pack) Pick(pick datatypes.Pick, stride int, visit func(rest []byte)) {
	count, body := p.Open()
	// Groups are found by walking, so remember those that have been passed.
	var room [128]int
	offsets := room[:1]
	pick.Indexes(count/stride, func(index int) {
		for at := offsets[len(offsets)-1]; len(offsets) <= index; {
			for range stride {
				at += Skip(body[at:])
			}
			offsets = append(offsets, at)
		}
		visit(body[offsets[index]:])
	})
}
