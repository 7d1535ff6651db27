package harness

import (
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// User is a person with one of Loam's roles in the world's namespace.
type User struct {
	client.Client
	Name string
}

// Flags make LoamAs act as the user.
func (u User) Flags() []string { return []string{"--as", u.Name} }

func (w *World) User(role string) User {
	w.T.Helper()
	name := role + "@" + w.Namespace
	w.Create(&rbacv1.RoleBinding{
		ObjectMeta: w.Meta(role),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "loam-" + role},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}},
	})
	config := rest.CopyConfig(AdminConfig)
	config.Impersonate.UserName = name
	as, err := client.New(config, client.Options{Scheme: Cluster.Scheme(), Mapper: Cluster.RESTMapper()})
	w.Must(err)
	w.Eventually(func() (bool, error) {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: w.Namespace, Verb: "get", Group: v1alpha1.GroupVersion.Group, Resource: "terraformruns",
			},
		}}
		err := as.Create(w.Ctx, review)
		return review.Status.Allowed, err
	}).Should(BeTrue(), "%s can read runs", name)
	return User{as, name}
}
