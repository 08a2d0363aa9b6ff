//go:build !linux

package game

func useHugePages([]float64) {}
