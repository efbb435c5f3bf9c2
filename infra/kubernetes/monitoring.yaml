apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: deepread
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: deepread }
  endpoints:
    - port: http
      path: /metrics
      interval: 15s
      authorization:
        credentials: { name: deepread, key: DEEPREAD_API_KEY }
