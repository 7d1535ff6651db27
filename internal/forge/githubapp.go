package forge

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"

	"github.com/loam-operator/loam/internal/limits/waits"
)

// installations are those of one app. Each keeps its token until that is about to expire.
type installations struct {
	mu           sync.Mutex
	byRepository map[asInstallation]int64
	byID         map[int64]*ghinstallation.Transport
}

// asInstallation makes calls as the app's installation on one repository.
type asInstallation struct {
	account     *account
	owner, name string
}

func (i asInstallation) RoundTrip(req *http.Request) (*http.Response, error) {
	defer waits.Begin(req.Context())() // The library holds a lock while it renews a token.
	installation, err := i.find(req.Context())
	if err != nil {
		return nil, err
	}
	resp, err := installation.RoundTrip(req)
	if refused, ok := errors.AsType[*apiError](err); ok {
		i.forget(installation.InstallationID(), refused.status)
	}
	return resp, err
}

func (i asInstallation) find(ctx context.Context) (*ghinstallation.Transport, error) {
	all := &i.account.installations
	credential := i.account.credential
	id, err := i.id(ctx)
	if err != nil {
		return nil, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[int64]*ghinstallation.Transport{}
		all.byRepository = map[asInstallation]int64{}
	}
	all.byRepository[i] = id
	if all.byID[id] == nil {
		installation, err := ghinstallation.New(i.account.transport, credential.appID, id, []byte(credential.appKey))
		if err != nil {
			return nil, err
		}
		installation.BaseURL = i.account.api.String()
		all.byID[id] = installation
	}
	return all.byID[id], nil
}

func (i asInstallation) id(ctx context.Context) (int64, error) {
	if given := i.account.credential.installationID; given != 0 {
		return given, nil
	}
	all := &i.account.installations
	all.mu.Lock()
	known := all.byRepository[i]
	all.mu.Unlock()
	if known != 0 {
		return known, nil
	}
	client, err := appClient(i.account)
	if err != nil {
		return 0, err
	}
	installation, _, err := client.Apps.GetRepositoryInstallation(ctx, i.owner, i.name)
	return installation.GetID(), err
}

// forget drops what may be stale after a failed call. After a 401 or 403 that is the token: it may be revoked, or lack permissions
// granted since. After a 404 it is the installation's id: the app may have been reinstalled, or the repository transferred.
func (i asInstallation) forget(id int64, status int) {
	all := &i.account.installations
	all.mu.Lock()
	defer all.mu.Unlock()
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		delete(all.byID, id)
	case http.StatusNotFound:
		delete(all.byRepository, i)
	}
}

// appClient makes calls as the app itself.
func appClient(a *account) (*github.Client, error) {
	signing, err := ghinstallation.NewAppsTransport(a.transport, a.credential.appID, []byte(a.credential.appKey))
	if err != nil {
		return nil, err
	}
	return gitHubClient(a, signing)
}
