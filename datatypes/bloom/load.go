package bloom

// LoadShape starts loading a new chain, whose filters are to come through LoadFilter.
func (c Chain) LoadShape(filters, options, expansion uint32) error {
	if !(dumpedChain{Filters: filters, Options: options, Expansion: expansion}).sound() {
		return ErrBadData
	}
	h := c.header()
	h.expansion, h.nonScaling = uint16(expansion), options&optionNonScaling != 0
	return nil
}

// LoadFilter appends a filter with a copy of its bits.
func (c Chain) LoadFilter(f Filter, bits []byte) error {
	if !f.sound() || f.Bytes != int64(len(bits)) {
		return ErrBadData
	}
	if c.Bytes()+f.Bytes > MaxBytes {
		return ErrTooLarge
	}
	c.push(f)
	copy(c.bits(c.last()), bits)
	return nil
}
