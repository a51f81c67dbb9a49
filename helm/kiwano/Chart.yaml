apiVersion: v2
name: kiwano
description: One seamless virtual world for any number of avatars
type: application
version: 0.1.0
appVersion: 0.1.0
# For the pod-index label and the sleep hook.
kubeVersion: ">=1.30.0-0"
keywords: [games, multiplayer, websocket]
