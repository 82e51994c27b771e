package storage

import "miniredisd/internal/engine"

// Replaced follows a change of all the data that came from no file, and that no command describes.
// No snapshot may be running.
func (s *Storage) Replaced(c *engine.Ctx) error {
	c.Engine.Stats.Changes++ // Save points must see that the dump is out of date.
	if !s.appending.wanted {
		return nil
	}
	return s.restartLog(c)
}
