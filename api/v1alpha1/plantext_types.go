package v1alpha1

import "fmt"

// PlanCut describes a plan whose text is too long for its ConfigMap.
type PlanCut struct {
	// The size of the whole text.
	Bytes int64 `json:"bytes"`
	// The ConfigMaps that hold the whole text, compressed with gzip. `loam show` prints it. Absent past 8 MiB, compressed.
	// +optional
	Whole *ChunkedData `json:"whole,omitempty"`
}

// Advice says what the ConfigMap of the run's plan lacks, and where to read that.
func (c *PlanCut) Advice(run *TerraformRun) string {
	size := fmt.Sprintf("%.1f MiB", float64(c.Bytes)/(1<<20))
	if c.Whole == nil {
		return fmt.Sprintf("its middle is cut, and at %s the whole was too long to keep; split the workspace", size)
	}
	key := run.WorkspaceKey()
	return fmt.Sprintf("its middle is cut; `loam show %s -n %s --run %s` prints all %s", key.Name, key.Namespace, run.Name, size)
}
