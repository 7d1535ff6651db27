package protocol

// ExitNoGateway is the exit code of a runner that could not reach the gateway, and left before it had changed anything.
const ExitNoGateway = 75
