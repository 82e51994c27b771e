//go:build linux

package main

func compactionRows() []row { return nil }

func compactionTargets() []target { return nil }
