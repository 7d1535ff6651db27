package control

import "time"

// ForgePath is followed by an action and a repository's name.
const ForgePath = "/forge"

// ForgeKind is the API that serves a repository.
type ForgeKind string

const (
	GitHub ForgeKind = "GitHub"
	GitLab ForgeKind = "GitLab"
)

// Access is a user's role, by GitHub's names. On GitLab they are no member, Guest, Reporter, Developer, Maintainer and Owner.
type Access string

const (
	NoAccess Access = "none"
	Read     Access = "read"
	Triage   Access = "triage"
	Write    Access = "write"
	Maintain Access = "maintain"
	Admin    Access = "admin"
)

// ForgeRepository is a repository to create. Its users, credentials, limits and faults are its own.
type ForgeRepository struct {
	Kind ForgeKind
	// Name is OWNER/NAME, and on GitLab may have subgroups. NAME.git is made unless it is there.
	Name  string
	Users map[string]Access
	// App gives a GitHub App in place of a token.
	App bool
	// ReadOnly credentials get 403 for every write.
	ReadOnly bool
	// ReadsAdministration lets a GitHub credential read the whole of a protection rule.
	ReadsAdministration bool
	Protection          Protection
	// MaxPageSize lowers the forges' 100.
	MaxPageSize int
	// NoApprovalTimes leaves out approved_at, as older GitLabs do.
	NoApprovalTimes bool
	// WebhookURL, if set, gets each event before the control call that caused it returns.
	WebhookURL, WebhookSecret string
}

// ForgeAccount is how a repository's client signs in.
type ForgeAccount struct {
	// Login is the author of the client's comments.
	Login string
	Token string
	AppID int64
	// AppKey is in PEM, as GitHub hands it out.
	AppKey string
	// UserIDs are by login.
	UserIDs map[string]int64
}

// ForgeMember gives a user another role.
type ForgeMember struct {
	Login  string
	Access Access
}

// NewRequest is a pull request to open. Its branch must have been pushed.
type NewRequest struct {
	Author, Branch string
	// Base defaults to main.
	Base string
	// Fork names the bare repository that has the branch, if it is another.
	Fork string
}

// ForgeComment is a comment that a user or the client wrote.
type ForgeComment struct {
	Request, ID  int64
	Author, Text string
	Edits        int
	// QuickActions are those that GitLab found in any version of the text, and took out of it.
	QuickActions []string
}

// Verdict is what a review says.
type Verdict string

const (
	Approve        Verdict = "APPROVED"
	RequestChanges Verdict = "CHANGES_REQUESTED"
	JustComment    Verdict = "COMMENTED"
	// Dismiss takes back the user's approval or objection.
	Dismiss Verdict = "DISMISSED"
)

// ForgeReview is a review of a request's present head.
type ForgeReview struct {
	Request int64
	Author  string
	Verdict Verdict
}

// Ending is how a request ends.
type Ending string

const (
	Close  Ending = "close"
	Merge  Ending = "merge"
	Squash Ending = "squash"
	// FastForward leaves no merge commit. Only GitLab has it.
	FastForward Ending = "fast-forward"
	// Rebase is a fast-forward after an automatic rebase, whose commit the request does not name. Only GitLab has it.
	Rebase Ending = "rebase"
	// Delete makes the request answer 404.
	Delete Ending = "delete"
)

// RequestEnd ends a request.
type RequestEnd struct {
	Request int64
	How     Ending
}

// ForgeStatus is a commit status that was accepted. GitLab's state failed is given as failure.
type ForgeStatus struct {
	Commit, Name, State, Description, URL string
	// Ref is that of the pipeline that GitLab put it in.
	Ref string
}

// ForgeCall is one request that was made with a repository's credentials.
type ForgeCall struct {
	Time   time.Time
	Method string
	// Path is escaped, and has the query.
	Path   string
	Status int
}

// ForgeFault makes matching calls fail. One without a Status lifts it.
type ForgeFault struct {
	Status               int
	Method, PathContains string
	// AfterEffect carries the call out, and loses only the answer.
	AfterEffect bool
}

// ForgeLimit is a rate limit that is reached from now on.
type ForgeLimit struct {
	// Secondary is GitHub's secondary limit, or GitLab's limit on one endpoint. Otherwise the account's quota runs out.
	Secondary bool
	// Silent leaves Retry-After out of a secondary limit's answer.
	Silent bool
	For    time.Duration
}
