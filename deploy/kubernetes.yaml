# Three servers on one S3 bucket. Set each value that is marked "yours", and make the secret as docs/deployment.md says.

apiVersion: v1
kind: ConfigMap
metadata:
  name: mlirplay
data:
  MLIRPLAY_ALLOW_HOST: play.example.org # yours
  MLIRPLAY_TRUSTED_PROXY: 10.0.0.0/8 # yours: where the ingress controller connects from
  MLIRPLAY_STORE: s3://links/shared # yours
  MLIRPLAY_S3_REGION: us-east-1 # yours; for a service other than Amazon's, add MLIRPLAY_S3_ENDPOINT
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlirplay
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: mlirplay
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mlirplay
    spec:
      nodeSelector:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause before the stop, then --drain-timeout, and some to spare.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: mlirplay
          image: registry.example.org/mlirplay:0.1.0 # yours
          # A container that passes its memory limit is killed whole, and a job has up to ten workers.
          args: [serve, --jobs, "2", --max-memory, 512MiB]
          envFrom:
            - configMapRef:
                name: mlirplay
            - secretRef:
                name: mlirplay-s3
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
            limits:
              memory: 12Gi
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 40
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # After SIGTERM the server refuses connections, so the ingress must first stop sending them.
            preStop:
              exec:
                command: [sleep, "5"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 64Mi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mlirplay
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: mlirplay
---
apiVersion: v1
kind: Service
metadata:
  name: mlirplay
spec:
  selector:
    app.kubernetes.io/name: mlirplay
  ports:
    - name: http
      port: 80
      targetPort: http
---
# An Ingress cannot refuse a path, so /metrics goes to this service, which has no pods.
apiVersion: v1
kind: Service
metadata:
  name: mlirplay-closed
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: mlirplay
spec:
  ingressClassName: traefik # yours
  rules:
    - host: play.example.org # yours
      http:
        paths:
          - path: /metrics
            pathType: Prefix
            backend:
              service: { name: mlirplay-closed, port: { name: http } }
          - path: /
            pathType: Prefix
            backend:
              service: { name: mlirplay, port: { name: http } }
