package rdb

import (
	"encoding/binary"
	"hash/crc64"
	"io"
	"sync"

	"miniredisd/internal/cpu"
)

// jones is the polynomial of Redis's CRC-64, with its bits reversed.
const jones = 0x95ac9329ac4bc9b5

// crcTables[k][b] is the checksum of the byte b followed by k zeros. With them sixteen bytes are
// looked up side by side. hash/crc64 does likewise for eight, but for a polynomial other than its
// own two, it builds the tables anew in every call.
var crcTables = sync.OnceValue(func() *[16]crc64.Table {
	t := &[16]crc64.Table{*crc64.MakeTable(jones)}
	for k := 1; k < len(t); k++ {
		for b, crc := range t[k-1] {
			t[k][b] = t[0][byte(crc)] ^ crc>>8
		}
	}
	return t
})

var crcFolder = sync.OnceValue(func() *cpu.CRCFolder { return cpu.NewCRCFolder(jones) })

// checksum extends a checksum, which starts at zero, over more bytes.
func checksum(crc uint64, b []byte) uint64 {
	if folded, done := crcFolder().Fold(crc, b); done > 0 {
		crc, b = checksumByTable(0, folded[:]), b[done:]
	}
	return checksumByTable(crc, b)
}

func checksumByTable(crc uint64, b []byte) uint64 {
	t := crcTables()
	for ; len(b) >= 16; b = b[16:] {
		x := crc ^ binary.LittleEndian.Uint64(b)
		crc = t[7][b[8]] ^ t[6][b[9]] ^ t[5][b[10]] ^ t[4][b[11]] ^ t[3][b[12]] ^ t[2][b[13]] ^ t[1][b[14]] ^ t[0][b[15]] ^
			((t[15][byte(x)] ^ t[14][byte(x>>8)]) ^ (t[13][byte(x>>16)] ^ t[12][byte(x>>24)])) ^
			((t[11][byte(x>>32)] ^ t[10][byte(x>>40)]) ^ (t[9][byte(x>>48)] ^ t[8][x>>56]))
	}
	for _, c := range b {
		crc = t[0][byte(crc)^c] ^ crc>>8
	}
	return crc
}

// A FileWriter makes a file of what Encoders have written, by adding its end and its checksum.
type FileWriter struct {
	w   io.Writer
	crc uint64
}

// NewFileWriter returns a FileWriter that writes to w.
func NewFileWriter(w io.Writer) *FileWriter { return &FileWriter{w: w} }

// Write passes on the next bytes of the file.
func (f *FileWriter) Write(b []byte) (int, error) {
	f.crc = checksum(f.crc, b)
	return f.w.Write(b)
}

// Close ends the file. It does not close the underlying writer.
func (f *FileWriter) Close() error {
	end := []byte{opEnd}
	_, err := f.w.Write(binary.LittleEndian.AppendUint64(end, checksum(f.crc, end)))
	return err
}
