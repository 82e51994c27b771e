//go:build !(linux || darwin) || race

package arena

func systemSource() source { return heapSource{} }
