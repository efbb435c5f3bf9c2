apiVersion: apps/v1
kind: Deployment
metadata:
  name: deepread-api
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: api }
  template:
    metadata:
      labels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: api }
    spec:
      terminationGracePeriodSeconds: 35
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: deepread
          image: deepread
          args: [serve]
          envFrom:
            - secretRef: { name: deepread }
          env:
            - { name: DEEPREAD_HOST, value: 0.0.0.0 }
          ports:
            - { name: http, containerPort: 3000 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 4Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: deepread-api
  labels: { app.kubernetes.io/name: deepread }
spec:
  selector: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: api }
  ports:
    - { name: http, port: 80, targetPort: http }
