package manager

import (
	"cmp"
	"context"
	"errors"
	"flag"

	"k8s.io/apimachinery/pkg/api/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/cloud/awsauth"
	"github.com/loam-operator/loam/internal/storage/store"
)

const (
	// Secrets live in etcd, whose default quota is 2 GiB.
	secretsBudget = 1 << 30
	s3Budget      = 100 << 30
)

// StoreOptions say where the store is, and how much it may hold.
type StoreOptions struct {
	store.Place
	// Budget is in bytes. Zero means the default for the kind of store.
	Budget int64
}

// Bind declares the options as flags.
func (o *StoreOptions) Bind(flags *flag.FlagSet) {
	o.BindPlace(flags, store.InSecrets)
	flags.Func("store-budget", "the size past which the store refuses new plans (default: 1Gi in Secrets, 100Gi in S3)",
		func(text string) error {
			quantity, err := resource.ParseQuantity(text)
			o.Budget = quantity.Value()
			if err != nil || o.Budget < 1<<20 {
				return errors.New("write a quantity of at least 1Mi, such as 500Mi or 2Gi")
			}
			return nil
		})
}

// BindPlace declares only the flags that say where the store is.
func (o *StoreOptions) BindPlace(flags *flag.FlagSet, defaultURL string) {
	flags.StringVar(&o.URL, "store", defaultURL,
		"where plans and embedded state are kept: secrets (in "+DataNamespace+") or s3://BUCKET/PREFIX")
	flags.StringVar(&o.Region, "store-region", "", "the region of the store's bucket")
	flags.StringVar(&o.Endpoint, "store-endpoint", "", "the S3 endpoint of the store's bucket, if it is not AWS's public one")
	flags.StringVar(&o.RoleARN, "store-role-arn", "", "a role to assume for the store's bucket (default: the manager's own identity)")
}

type openedStore struct {
	store.Store
	Budget *store.Budget
	Limit  int64
	// Sweep deletes what interrupted writes left behind.
	Sweep func(context.Context) error
}

func openStore(ctx context.Context, options StoreOptions, live client.Client, aws *awsauth.Broker) (openedStore, error) {
	place, err := options.Clean()
	if err != nil {
		return openedStore{}, err
	}
	stores := selector(live, aws)
	blobs, err := stores.Open(ctx, place)
	if err != nil {
		return openedStore{}, err
	}
	limit := cmp.Or(options.Budget, s3Budget)
	if place.URL == store.InSecrets {
		limit = cmp.Or(options.Budget, secretsBudget)
	}
	return openedStore{Store: blobs, Budget: store.NewBudget(blobs, limit), Limit: limit, Sweep: stores.Secrets.Sweep}, nil
}

func selector(live client.Client, aws *awsauth.Broker) store.Selector {
	return store.Selector{Secrets: store.NewSecrets(live, DataNamespace), Credentials: aws.Own}
}

// Stores gives a command the manager's access to its stores.
func Stores() (store.Selector, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return store.Selector{}, err
	}
	live, clientErr := client.New(config, client.Options{})
	aws, awsErr := awsauth.New()
	return selector(live, aws), errors.Join(clientErr, awsErr)
}
