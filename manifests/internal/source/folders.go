package source

import "path"

// ChartFolder returns the folder of the Helm chart that a file belongs to.
func (t *Tree) ChartFolder(file string) (string, bool) {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if t.Has(path.Join(folder, "Chart.yaml")) {
			return folder, true
		}
		if folder == "." {
			return "", false
		}
	}
}
