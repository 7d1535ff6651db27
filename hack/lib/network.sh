# The cluster's network: the host can connect in, and nothing can connect out.
# shellcheck shell=bash

create_network() {
  ip netns add "$NETNS"
  inside sysctl -q net.ipv4.ip_forward=1 net.ipv6.conf.default.disable_ipv6=1
  inside iptables-restore <<END
*filter
-A INPUT -i host -p tcp -m multiport --dports $API_PORT,$AWS_PORT,$CONTROL_PORT,$REGISTRY_PORT,$GIT_HTTP_PORT,$GIT_HTTPS_PORT,$GIT_SSH_PORT,$FORGE_PORT -j ACCEPT
-A INPUT -i host -j REJECT
-A OUTPUT -o host -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT
-A OUTPUT -o host -j REJECT
-A FORWARD -o host -j REJECT
-A FORWARD -i host -j REJECT
COMMIT
END
  ip link add "$NETNS" type veth peer name host netns "$NETNS"
  ip address add "$HOST_IP/29" dev "$NETNS"
  ip link set "$NETNS" up
  # There is no default route. Service addresses need one of their own before kube-proxy can rewrite them.
  inside ip -batch - <<END
link set lo up
address add $NODE_IP/29 dev host
address add $OTHER_IP/29 dev host
link set host up
link add services type bridge
link set services up
route add $SERVICE_CIDR dev services src $NODE_IP
END
}

remove_network() {
  ip netns pids "$NETNS" 2>/dev/null | xargs --no-run-if-empty kill -KILL 2>/dev/null || true
  ip link delete "$NETNS" 2>/dev/null || true
  ip netns delete "$NETNS" 2>/dev/null || true
}

# Every name under loam.test is the node, because S3 Control is called at ACCOUNT.HOST.
start_dns() {
  mkdir -p "$STATE/hosts"
  launch dns dnsmasq --keep-in-foreground --log-facility=- --conf-file=/dev/null --pid-file= --user=root \
    --no-resolv --no-hosts --hostsdir="$STATE/hosts" --bind-interfaces --listen-address="$NODE_IP" \
    --address="/loam.test/$NODE_IP" --local=/loam.test/ --local=/#/
}

start_service_names() { launch service-names "$ROOT/hack/lib/service-names.sh" "$STATE/hosts"; }
