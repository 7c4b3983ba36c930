# Figures in % from Bustreo, Cavazza and Murino, "Enhancing Visual Embeddings through Weakly
# Supervised Captioning for Zero-Shot Learning", ICCV Workshops 2019. Rows are [features, d, ...].
attributes:  # Table 1: training set, test set
  cub: [[VisEn captioner, 87.26, 86.92], [DAP, null, 64.8], [ALE, null, 59.4]]
  awa2: [[VisEn captioner, 98.98, 81.66], [DAP, null, 72.7], [ALE, null, 72.7]]
sync:  # Table 2: one-vs-other, Crammer-Singer, structured
  cub:
    - [GoogLeNet, 1024, 53.4, 51.6, 54.5]
    - [ResNet-101, 2048, 55.6, 49.0, 53.9]
    - [VisEn, 256, 59.4, 53.2, 54.6]
  awa2:
    - [GoogLeNet, 1024, 52.6, 53.4, 59.0]
    - [ResNet-101, 2048, 53.0, 53.7, 59.0]
    - [VisEn, 256, 50.7, 51.0, 52.1]
    - [VisEn, 2048, 54.6, 54.4, 59.0]
sae:  # Table 3: the encoder on the random, standard and proposed split; then the decoder
  cub:
    - [GoogLeNet, 1024, 61.4, 44.4, 46.2, 60.9, 44.2, 46.2]
    - [ResNet-101, 2048, 57.0, 54.4, 57.9, 57.5, 54.8, 58.6]
    - [VisEn, 256, 62.5, 65.4, 58.6, 63.2, 66.2, 59.2]
  awa2:
    - [GoogLeNet, 1024, 84.7, 78.5, 63.5, 84.0, 80.1, 63.1]
    - [ResNet-101, 2048, 79.6, 80.0, 64.0, 79.0, 79.0, 63.4]
    - [VisEn, 256, 77.3, 77.3, 57.3, 77.4, 77.4, 57.8]
    - [VisEn, 2048, 82.9, 80.3, 65.7, 80.3, 78.3, 64.1]
cdl_mean:  # Table 4: v, a, l, v+a, a+l, v+l, v+a+l
  cub:
    - [ResNet-101, 2048, 40.0, 50.2, 40.3, 54.6, 46.3, 49.5, 50.7]
    - [VisEn, 256, 57.6, 51.5, 50.5, 58.3, 51.9, 57.1, 56.5]
  awa2:
    - [ResNet-101, 2048, 63.8, 61.4, 53.9, 66.8, 59.1, 62.5, 62.6]
    - [VisEn, 2048, 59.6, 62.6, 51.4, 65.3, 55.6, 66.5, 59.5]
    - [VisEn, 256, 62.0, 63.1, 57.4, 63.9, 61.4, 62.0, 62.7]
cdl_sd:
  cub:
    - [ResNet-101, 2048, 2.3, 1.8, 2.2, 1.9, 2.0, 2.0, 1.9]
    - [VisEn, 256, 1.5, 0.8, 2.7, 0.9, 1.2, 1.1, 0.9]
  awa2:
    - [ResNet-101, 2048, 4.3, 1.9, 2.7, 2.7, 1.7, 1.7, 1.5]
    - [VisEn, 2048, 6.8, 2.1, 3.2, 2.9, 2.4, 3.0, 2.4]
    - [VisEn, 256, 2.9, 1.2, 1.0, 1.6, 0.7, 0.7, 0.8]
methods:  # Table 5: the standard and the proposed split
  cub:
    - [DAP, 37.5, 40.0]
    - [IAP, 27.1, 24.0]
    - [CMT, 37.3, 34.6]
    - [DEVISE, 53.2, 52.0]
    - [ConSE, 36.7, 34.3]
    - [SSE, 43.7, 43.9]
    - [SJE, 55.3, 53.9]
    - [ALE, 53.2, 54.9]
    - [ESZSL, 55.1, 53.9]
    - [LatEM, 49.4, 49.3]
    - [SynC, 53.0, 54.6]
    - [SAE, 33.4, 33.3]
    - [expZSL, 53.0, 49.3]
    - [CDL, null, 54.5]
    - [VdSA, 56.7, null]
    - [PSR, null, 56.8]
    - [VisEn with the SAE encoder, 65.4, 58.6]
  awa2:
    - [DAP, 58.7, 46.1]
    - [IAP, 46.9, 35.9]
    - [CMT, 66.3, 37.9]
    - [DEVISE, 68.6, 59.7]
    - [ConSE, 67.8, 44.5]
    - [SSE, 67.5, 61.0]
    - [SJE, 69.5, 61.9]
    - [ALE, 80.3, 62.5]
    - [ESZSL, 75.6, 58.6]
    - [LatEM, 68.7, 55.8]
    - [SynC, 75.4, 59.7]
    - [SAE, 80.7, 54.1]
    - [expZSL, 79.3, 63.8]
    - [LDA, null, 56.6]
    - [CDL, null, 69.9]
    - [PSR, null, 63.8]
    - [VisEn with the SAE encoder, 80.3, 65.7]
