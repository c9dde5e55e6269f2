package collection

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// attributesRead returns which of names the key reads. It is for functions that
// build their own rows, with exactly those attributes. A key that reads any other
// attribute is refused here, once, so the mistake is caught even when there are no
// rows. The error calls a row by the words in row, such as "a combination".
func (k Key) attributesRead(names []string, row string) ([]string, error) {
	references := []*reference{&k.whole}
	if k.template != nil && !slices.Contains(names, k.whole.text()) {
		references = nil
		for _, s := range k.template[:len(k.template)-1] {
			references = append(references, s.placeholder)
		}
	}
	var read []string
	var problems problem.List
	for _, r := range references {
		switch {
		case slices.Contains(names, r.text()):
			read = append(read, r.text())
		case r.malformed != nil:
			problems.Addf("key", "%q is malformed (%s). %s", r.text(), r.malformed, keyForms)
		case len(r.path) == 0 || !r.path[0].Named():
			problems.Addf("key", "%q can't be the key, because %s is an object of %s. Start the key with one of those", r.text(), row, problem.Names(names))
		case slices.Contains(names, r.path[0].Name):
			read = append(read, r.path[0].Name)
		default:
			problems.Addf("key", "%s has %s. Start the key with one of those", row, noAttribute(r.path[0].Name, names))
		}
	}
	return read, problems.Err()
}
