//go:build linux

package main

func cacheRows() []row { return nil }

func cacheTargets() []target { return nil }
