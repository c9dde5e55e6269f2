package plan

import "strings"

// SensitiveParts returns where the planned object is sensitive, each place as attribute
// names and map keys joined by dots, and the texts that it holds there.
func (x *Instance) SensitiveParts() (paths, texts []string) {
	var walk func(path string, v, marks any, within bool)
	walk = func(path string, v, marks any, within bool) {
		if marks == true {
			paths, within = append(paths, strings.TrimPrefix(path, ".")), true
		} else if !within && !anyMarked(marks) {
			return
		}
		if text, ok := v.(string); ok {
			texts = append(texts, text)
		}
		for i, item := range asList(v) {
			walk(path, item, elementOf(asList(marks), i), within)
		}
		for name, part := range asObject(v) {
			walk(path+"."+name, part, asObject(marks)[name], within)
		}
		// An unknown attribute has a mark, but no value.
		for name, mark := range asObject(marks) {
			if _, known := asObject(v)[name]; !known {
				walk(path+"."+name, nil, mark, within)
			}
		}
	}
	walk("", x.raw.After, x.raw.AfterSensitive, false)
	return paths, texts
}
