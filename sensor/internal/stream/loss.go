package stream

import "tracekit/sensor"

// Unreadable stands for an effect of one of these kinds that a record shows too little of.
func Unreadable(kinds sensor.Kinds, cause string) sensor.Effect {
	return sensor.Effect{Kind: sensor.Loss, Loss: &sensor.LossDetail{Kinds: kinds, Cause: cause}}
}

// Uring stands for what a process does through io_uring.
func Uring() sensor.Effect { return Unreadable(sensor.FileKinds|sensor.NetworkKinds, "io_uring") }
