//go:build !unix

package main

import "os"

// peakMemory is not known here, so the targets on memory are reported as missed.
func peakMemory(*os.ProcessState) int64 { return 0 }
