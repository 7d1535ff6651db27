package awsfront

import (
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// The roles' trust relationships. Certain words in a role's name change how the front treats it.
const (
	hubRole    = "arn:aws:iam::999999999999:role/loam-manager"
	hubSubject = "system:serviceaccount:loam-system:loam-manager"
	audience   = "sts.amazonaws.com"
	externalID = "loam-demo"

	traitUntrusted = "untrusted"
	traitExternal  = "external"
	traitShort     = "short"
	traitReadOnly  = "plan"

	shortSession = 20 * time.Second
)

var spokeAccounts = []string{"111111111111", "222222222222", "333333333333"}

// The limits of STS.
const (
	minSession        = 15 * time.Minute
	maxSession        = 12 * time.Hour
	maxChainedSession = time.Hour
	maxPolicyLength   = 2048
	maxExternalID     = 1224
)

var (
	roleARN        = regexp.MustCompile(`^arn:aws:iam::(\d{12}):role/(?:.+/)?([\w+=,.@-]{1,64})$`)
	sessionName    = regexp.MustCompile(`^[\w+=,.@-]{2,64}$`)
	externalIDText = regexp.MustCompile(`^[\w+=,.@:/-]{2,}$`)
)

type role struct{ arn, account, name string }

func (r role) has(trait string) bool { return strings.Contains(r.name, trait) }

func assumeWithToken(req *request, key *rsa.PublicKey) (*session, *refusal) {
	wanted, refused := requestedSession(req)
	if refused != nil {
		return nil, refused
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(req.form.Get("WebIdentityToken"), &claims,
		func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{"RS256"}), jwt.WithAudience(audience), jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(func() time.Time { return req.Time }))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return nil, &refusal{http.StatusBadRequest, "ExpiredTokenException", "Token expired"}
	case err != nil:
		return nil, &refusal{http.StatusBadRequest, "InvalidIdentityToken", err.Error()}
	case wanted.role.arn != hubRole || claims.Subject != hubSubject:
		return nil, &refusal{http.StatusForbidden, "AccessDenied", "Not authorized to perform sts:AssumeRoleWithWebIdentity"}
	}
	return wanted, nil
}

func assumeChained(req *request) (*session, *refusal) {
	wanted, refused := requestedSession(req)
	switch {
	case refused != nil:
		return nil, refused
	case req.caller.role.arn != hubRole,
		!slices.Contains(spokeAccounts, wanted.role.account),
		wanted.role.has(traitUntrusted),
		wanted.role.has(traitExternal) && req.ExternalID != externalID:
		return nil, denied(req, req.TargetRole, "")
	case req.Duration > maxChainedSession:
		return nil, invalid("The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining.")
	}
	return wanted, nil
}

// requestedSession checks the parameters that both ways of assuming a role share.
func requestedSession(req *request) (*session, *refusal) {
	arn := roleARN.FindStringSubmatch(req.TargetRole)
	switch {
	case arn == nil:
		return nil, invalid(req.TargetRole + " is invalid")
	case !sessionName.MatchString(req.SessionName):
		return nil, invalidValue("roleSessionName", "match "+sessionName.String())
	case req.form.Has("SourceIdentity") && !sessionName.MatchString(req.form.Get("SourceIdentity")):
		return nil, invalidValue("sourceIdentity", "match "+sessionName.String())
	case req.form.Has("ExternalId") && (!externalIDText.MatchString(req.ExternalID) || len(req.ExternalID) > maxExternalID):
		return nil, invalidValue("externalId", fmt.Sprintf("match %s and have at most %d characters", externalIDText, maxExternalID))
	case req.Duration < minSession || req.Duration > maxSession:
		return nil, invalidValue("durationSeconds", fmt.Sprintf("be from %.0f to %.0f", minSession.Seconds(), maxSession.Seconds()))
	case len(req.Policy) > maxPolicyLength:
		return nil, invalidValue("policy", fmt.Sprintf("have at most %d characters", maxPolicyLength))
	}
	wanted := &session{role: role{arn[0], arn[1], arn[2]}, name: req.SessionName, expires: req.Time.Add(req.Duration)}
	if wanted.role.has(traitShort) {
		wanted.expires = req.Time.Add(shortSession)
	}
	if req.form.Has("Policy") {
		var err error
		if wanted.policy, err = parsePolicy(req.Policy); err != nil {
			return nil, &refusal{http.StatusBadRequest, "MalformedPolicyDocument", err.Error()}
		}
	}
	return wanted, nil
}
