package search

import (
	"embed"

	"github.com/omd/omd/verify"
)

//go:embed records/*.json
var records embed.FS

// Records returns the tightest run of OGD known for each of the paper's claims
// that a short run can exercise, in the order of the claims. [Run] found them,
// and never reads them.
func Records() (all []*Witness) {
	for _, id := range verify.IDs() {
		data, err := records.ReadFile("records/" + id + ".json")
		if err != nil {
			continue
		}
		w, err := parse(string(data))
		if err != nil {
			panic(err) // a test replays each of them
		}
		all = append(all, w)
	}
	return all
}
