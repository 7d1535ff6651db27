# What stands in for the outside world: moto, and the testbed with its git server, registry and STS front.
# shellcheck shell=bash

# moto listens on loopback, so that every call has to pass the front.
MOTO_PORT=5000

start_moto() { launch moto moto_server --host 127.0.0.1 --port "$MOTO_PORT"; }

create_state_bucket() {
  inside curl --silent --fail --request PUT "http://127.0.0.1:$MOTO_PORT/$STATE_BUCKET" \
    --aws-sigv4 aws:amz:eu-west-1:s3 --user demo:demo --header 'x-moto-account-id: 333333333333' \
    --header 'Content-Type: application/xml' \
    --data '<CreateBucketConfiguration><LocationConstraint>eu-west-1</LocationConstraint></CreateBucketConfiguration>' ||
    inside curl --silent --fail --head "http://127.0.0.1:$MOTO_PORT/$STATE_BUCKET"
}

# offer_engine NAME VERSION PREFIX
offer_engine() {
  mkdir -p "$STATE/engines/$1/$2"
  ln -sf "$3/bin/$1" "$STATE/engines/$1/$2/$1"
}

start_testbed() {
  "$ROOT/hack/tools.sh" older-terraform
  offer_engine terraform "$OLDER_TERRAFORM" "$CACHE/engines/older"
  offer_engine terraform "${ENGINES[0]#*=}" "$TOOLS"
  offer_engine tofu "${ENGINES[1]#*=}" "$TOOLS"
  go -C "$ROOT" build -ldflags '-s -w' -o "$STATE/testbed" ./test/testbed
  launch testbed "$STATE/testbed" -pki "$PKI" -git-dir "$STATE/git" -git-user "$GIT_USER" \
    -git-http "$NODE_IP:$GIT_HTTP_PORT" -git-https "$NODE_IP:$GIT_HTTPS_PORT" \
    -git-other "$OTHER_IP:$GIT_HTTPS_PORT" -git-ssh "$NODE_IP:$GIT_SSH_PORT" -forge "$NODE_IP:$FORGE_PORT" \
    -registry "$NODE_IP:$REGISTRY_PORT" -providers "$PROVIDERS/registry.terraform.io" \
    -published "$STATE/published" -engines "$STATE/engines" -zips "$CACHE/zips" \
    -aws "$NODE_IP:$AWS_PORT" -emulator "http://127.0.0.1:$MOTO_PORT" -control "$NODE_IP:$CONTROL_PORT"
  await testbed inside curl --silent --fail "http://$NODE_IP:$CONTROL_PORT/calls/git"
}
