# KEDA sets the number of replicas; see scaling.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deepread-ocr-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: ocr-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: ocr-worker }
    spec:
      terminationGracePeriodSeconds: 35
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: deepread
          image: deepread
          args: [worker, ocr]
          envFrom:
            - secretRef: { name: deepread }
          env:
            - { name: DEEPREAD_HOST, value: 0.0.0.0 }
            - { name: DEEPREAD_PROBE_PORT, value: "3000" }
            - { name: DEEPREAD_OCR_CONCURRENCY, value: "1" }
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
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 4Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deepread-structure-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: structure-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: structure-worker }
    spec:
      terminationGracePeriodSeconds: 35
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: deepread
          image: deepread
          args: [worker, structure]
          envFrom:
            - secretRef: { name: deepread }
          env:
            - { name: DEEPREAD_HOST, value: 0.0.0.0 }
            - { name: DEEPREAD_PROBE_PORT, value: "3000" }
            - { name: DEEPREAD_STRUCTURE_CONCURRENCY, value: "1" }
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
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 4Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deepread-index-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: index-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: index-worker }
    spec:
      terminationGracePeriodSeconds: 35
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: deepread
          image: deepread
          args: [worker, index]
          envFrom:
            - secretRef: { name: deepread }
          env:
            - { name: DEEPREAD_HOST, value: 0.0.0.0 }
            - { name: DEEPREAD_PROBE_PORT, value: "3000" }
            - { name: DEEPREAD_INDEX_CONCURRENCY, value: "2" }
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
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deepread-agent-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: agent-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: deepread, app.kubernetes.io/component: agent-worker }
    spec:
      terminationGracePeriodSeconds: 35
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: deepread
          image: deepread
          args: [worker, agent]
          envFrom:
            - secretRef: { name: deepread }
          env:
            - { name: DEEPREAD_HOST, value: 0.0.0.0 }
            - { name: DEEPREAD_PROBE_PORT, value: "3000" }
            - { name: DEEPREAD_AGENT_CONCURRENCY, value: "100" }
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
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
