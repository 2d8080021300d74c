package sensor

// A View says where a program's names for files led when it started.
type View struct {
	// Home is the program's home, by its own name for it.
	Home string
	// Contained says that the program has a tree of files of its own, as in a
	// container. Mounts then holds the parts of it that effects name otherwise.
	Contained bool
	Mounts    []Place
	// Folders are the usual places of its files that a link or a variable has
	// moved. A name may start with ~/ for the home. A path is in the program's own tree.
	Folders []Place
}

// A Place is a file or folder that is known by one name and found at another.
type Place struct{ Name, Path string }

func (v *View) appendJSON(b []byte) []byte {
	b = appendString(append(b, `{"home":`...), v.Home)
	if v.Contained {
		b = append(b, `,"contained":true`...)
	}
	b = appendPlaces(b, `,"mounts":[`, v.Mounts)
	b = appendPlaces(b, `,"folders":[`, v.Folders)
	return append(b, '}')
}

func appendPlaces(b []byte, opening string, places []Place) []byte {
	if len(places) == 0 {
		return b
	}
	for _, p := range places {
		b = append(b, opening...)
		b = appendString(append(b, `{"name":`...), p.Name)
		b = appendString(append(b, `,"path":`...), p.Path)
		b, opening = append(b, '}'), ","
	}
	return append(b, ']')
}
