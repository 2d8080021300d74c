package recent

// Append adds v to a list of at most limit values, and drops the oldest to make room.
func Append[T any](list []T, v T, limit int) []T {
	if len(list) >= limit {
		list = append(list[:0], list[1:]...)
	}
	return append(list, v)
}
