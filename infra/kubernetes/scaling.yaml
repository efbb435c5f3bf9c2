# Every API replica reports the same totals, hence `max`. The threshold is the number of steps for each worker.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: deepread-ocr-worker
spec:
  scaleTargetRef: { name: deepread-ocr-worker }
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(deepread_queue_waiting{queue="ocr"} + deepread_queue_active{queue="ocr"} + deepread_queue_delayed{queue="ocr"})
        threshold: "4"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: deepread-structure-worker
spec:
  scaleTargetRef: { name: deepread-structure-worker }
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(deepread_queue_waiting{queue="structure"} + deepread_queue_active{queue="structure"} + deepread_queue_delayed{queue="structure"})
        threshold: "8"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: deepread-index-worker
spec:
  scaleTargetRef: { name: deepread-index-worker }
  minReplicaCount: 0
  maxReplicaCount: 6
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(deepread_queue_waiting{queue="index"} + deepread_queue_active{queue="index"} + deepread_queue_delayed{queue="index"})
        threshold: "20"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: deepread-agent-worker
spec:
  scaleTargetRef: { name: deepread-agent-worker }
  minReplicaCount: 1
  # A batch keeps twice the workers' capacity open, so any threshold below 200 lets it grow to the maximum.
  maxReplicaCount: 10
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(deepread_queue_waiting{queue="agent"} + deepread_queue_active{queue="agent"} + deepread_queue_delayed{queue="agent"})
        threshold: "150"
