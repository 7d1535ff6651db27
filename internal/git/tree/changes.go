package tree

// Changes is what differs between two trees. Whoever listed none of these folders, and used neither the content nor
// the ID of any of these files, saw the same in both. A folder's ID is not covered.
type Changes struct {
	// Files are the files and links whose content, kind or target differs, and those that only one tree has.
	Files []string
	// Listings are the folders whose names or kinds differ, and those that only one tree has.
	Listings []string
}
