package v1alpha1

// KeepAnnotation, set to "true", makes a deletion keep the resources, whatever the deletionPolicy.
// It is not in the spec, so a tool that syncs the manifest does not take it back.
const KeepAnnotation = "loam.dev/keep-resources"

// Kept reports whether somebody has called off the workspace's destroy.
func (w *TerraformWorkspace) Kept() bool { return w.Annotations[KeepAnnotation] == "true" }
