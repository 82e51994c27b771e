//go:build linux

package main

func scriptRows() []row { return nil }

func scriptTargets() []target { return nil }
