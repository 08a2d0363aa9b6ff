package catalog

// CountNodes returns the size that a tree's rules foresee.
func CountNodes(text string) float64 { return must(parse(text)).(treeRules).nodes() }
