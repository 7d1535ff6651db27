package v1alpha1

// Unaccounted are resources that an interrupted apply may have created, and that the state lacks.
type Unaccounted struct {
	// How many there are.
	Count int32 `json:"count"`
	// The first 100, or as many as fit 32 KiB, the most certain first. The plan's text has the rest.
	// +optional
	Resources []UnaccountedResource `json:"resources,omitempty"`
}

// UnaccountedResource is one of them.
type UnaccountedResource struct {
	// The resource's address.
	Address string `json:"address"`
	// The id that the engine reported.
	// +optional
	ID string `json:"id,omitempty"`
	// How far its creation is known to have come: `Planned`, `Started` or `Created`. It may have come further.
	Stage string `json:"stage"`
	// The `import` block to commit. It is commented out where a person has to complete it.
	Import string `json:"import"`
}
