apiVersion: 1
providers:
  - name: kiwano
    folder: Kiwano
    type: file
    options: { path: /etc/kiwano-dashboards }
