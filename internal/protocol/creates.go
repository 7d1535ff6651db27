package protocol

// CreatesRoute takes a POST of Creates, once the gate has opened. Each record replaces the previous one.
const CreatesRoute = "/creates"

// MayBeIncomplete is in the message of an apply whose engine did not get to save its state.
const MayBeIncomplete = "state may be incomplete"

// AfterAKill ends that message.
const AfterAKill = "The apply was cut short, so the " + MayBeIncomplete + ": the workspace's status.unaccounted has any resources to import"

// Stage is how far a create is known to have come. The engine waits for no record, so it may have come further.
type Stage string

// The stages.
const (
	StagePlanned Stage = "Planned"
	StageStarted Stage = "Started"
	StageCreated Stage = "Created"
)

// Creation is one create or replacement. Its keys are digests of the real text, and are what is compared.
type Creation struct {
	Stage Stage `json:"stage"`
	// Address and ID are only shown. Altered says that one of them was redacted or cut.
	Address string `json:"address"`
	ID      string `json:"id,omitempty"`
	Altered bool   `json:"altered,omitempty"`

	AddressKey string `json:"addressKey"`
	IDKey      string `json:"idKey,omitempty"`
	// Replaces is set when the state had an object at the address. ReplacedKey is that object's IDKey, if it has an id.
	Replaces    bool   `json:"replaces,omitempty"`
	ReplacedKey string `json:"replacedKey,omitempty"`
}

// Creates are resources that an apply may have created, and that the state is not known to hold.
type Creates struct {
	Listed []Creation `json:"listed,omitempty"`
	// Unlisted counts those of which nothing more is known.
	Unlisted int32 `json:"unlisted,omitempty"`
}

// Count is how many there are.
func (c Creates) Count() int32 { return int32(len(c.Listed)) + c.Unlisted }
