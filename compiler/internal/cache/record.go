package cache

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
)

// A pack is a sequence of records:
//
//	magic, checksum of all that follows, data length, day of last use, key, data
const (
	magic = "svc\x01"

	checksumAt = 4
	lengthAt   = 8
	dayAt      = 12
	keyAt      = 16
	dataAt     = keyAt + len(Key{})
)

// place is where a pack has a record.
type place struct {
	offset int64
	size   int
	day    day
}

func appendRecord(records []byte, key Key, used day, data []byte) []byte {
	start := len(records)
	records = append(records, magic+"\x00\x00\x00\x00"...)
	records = binary.LittleEndian.AppendUint32(records, uint32(len(data)))
	records = binary.LittleEndian.AppendUint32(records, uint32(used))
	records = append(append(records, key[:]...), data...)
	binary.LittleEndian.PutUint32(records[start+checksumAt:], crc32.ChecksumIEEE(records[start+lengthAt:]))
	return records
}

// readRecord returns the data at a place, if it is intact and the key's.
func readRecord(file io.ReaderAt, key Key, at place) ([]byte, bool) {
	record := make([]byte, at.size)
	if _, err := file.ReadAt(record, at.offset); err != nil || Key(record[keyAt:dataAt]) != key ||
		binary.LittleEndian.Uint32(record[checksumAt:]) != crc32.ChecksumIEEE(record[lengthAt:]) {
		return nil, false
	}
	return record[dataAt:], true
}

// indexRecords finds the last record of each key, up to any damage.
func indexRecords(file io.ReaderAt, size int64) (places map[Key]place, intact bool) {
	places = map[Key]place{}
	reader := bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 8<<10)
	for offset := int64(0); offset < size; {
		header, err := reader.Peek(dataAt)
		if err != nil || string(header[:checksumAt]) != magic {
			return places, false
		}
		length := binary.LittleEndian.Uint32(header[lengthAt:])
		if length > entryLimit {
			return places, false
		}
		key, at := Key(header[keyAt:]), place{offset, dataAt + int(length), day(binary.LittleEndian.Uint32(header[dayAt:]))}
		if _, err := reader.Discard(at.size); err != nil {
			return places, false
		}
		places[key] = at
		offset += int64(at.size)
	}
	return places, true
}
