"""The teacher's desk: `dicos lab --prof`."""
