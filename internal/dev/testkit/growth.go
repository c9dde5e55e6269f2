package testkit

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

// cost is what some work took.
type cost struct {
	Time  time.Duration
	Bytes uint64
}

// measure adds the time and the allocation of one run of work to c.
func (c *cost) measure(b *testing.B, work func() error) {
	b.Helper()
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	err := work()
	c.Time += time.Since(start)
	runtime.ReadMemStats(&after)
	c.Bytes += after.TotalAlloc - before.TotalAlloc
	if err != nil {
		b.Fatal(err)
	}
}

// Compare runs a baseline and some work in turns, and reports the work's time
// and allocation as multiples of the baseline's.
func Compare(b *testing.B, baseline, work func() error) {
	b.Helper()
	var base, ours cost
	for b.Loop() {
		base.measure(b, baseline)
		ours.measure(b, work)
	}
	b.ReportMetric(float64(ours.Time)/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours.Time)/float64(base.Time), "x-time")
	b.ReportMetric(float64(ours.Bytes)/float64(base.Bytes), "x-memory")
}

// Growth compares work on 100,000 entries with work on 10,000. Linear growth
// gives ratios of 10, and n log n gives 12.5.
//
// The collector is off while it measures. Its work follows the size of the live
// heap, which here holds both inputs, and would hide how the work itself grows.
func Growth(b *testing.B, prepare func(n int) (work func() error)) {
	b.Helper()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	Compare(b, prepare(10_000), prepare(100_000))
}
