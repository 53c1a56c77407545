title: Plain text where base64 belongs is invalid, and is not shown.
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  data: { password: "not base64, first-example!" }
expect: { verdict: invalid, problems: [base64], hidden: [first-example] }
