package script

// Seed restarts math.random's sequence, for scripts and for functions.
func (s *State) Seed(seed int32) {
	s.cache.prepare()
	s.libraries.prepare()
	s.cache.interpreter.machine.SeedRandom(seed)
	s.libraries.interpreter.machine.SeedRandom(seed)
}
