# yaml-language-server: $schema=schemas/gpus.json
#
# GPU names and cloud instances, by architecture. Evidence is as in compat_matrix.yaml.
format: 1

sources:
  nvidia: NVIDIA, CUDA GPU Compute Capability and its page of legacy GPUs
  chips: Placed by chip generation, from the PCI ids in easydiffusion/torchruntime at 33277c6
  driver: Names as the driver spells them, from NVIDIA/open-gpu-kernel-modules 595.45.04, placed by product line
  amd-specs: ROCm/ROCm at 671d2ace, docs/reference/gpu-arch-specs.rst
  amd-windows: AMD, HIP SDK 7.2, System requirements for Windows
  amd-users: Third-party installers and build lists that name a card beside its target
  xpu: PyTorch, Getting Started on Intel GPU, 2.7 to 2.15, which names series; the cards are placed by their names
  clouds: Third-party tables of instance types, and AWS's and Microsoft's own pages for g5, g4ad and NCv3

spelling:
  # A number of cards, as in 8xH100, H100 x8 or H100:8.
  count: '^\d{1,2} ?x ?(?=[a-z0-9])|(:|\bx ?)\d{1,2}$'
  # Parts of a name that never change the capability, as regular expressions for whole words.
  ignored:
    - 'mig \d+g \d+gb'
    - '\d+ ?(gb|g)'
    - 'with max q design|max q'
    - '(workstation|server|sff) edition'
    - 'nvidia|geforce|tesla|grid|hgx|gpu|generation|laptop|mobile|notebook|embedded|oem|active|superchip|mega'
    - 'amd|radeon|instinct|intel|graphics|oam|dual slot|tm|r'
    - 'pcie|pci e|sxm\d?|nvl\d*|hbm\d?e?|dgxs|fhhl|sff|lc|ls|ac|3e|v2|developer kit'
    - '\d{1,2}[qc]'
  # Words that people leave out. A name that then fits cards of several capabilities is ambiguous.
  optional: [quadro, rtx, gtx, gt, pro, ada, blackwell, jetson, agx, rx, ai, arc]
  # Whole names, in lower case, that would otherwise be taken for the wrong card.
  misleading:
    '(apple )?m[1-5]( (pro|max|ultra))?': "may be an Apple chip, which is `mps`; NVIDIA's card of such a name is `Tesla M4`"
    '(nvidia )?quadro [2-6]000': "is not the Quadro RTX of that number; if that is what you mean, write the RTX"

cards:
  - {capability: 12.1, names: [GB10], aliases: {DGX Spark: GB10}, evidence: documented, source: [nvidia]}
  - capability: 12.0
    names: [RTX PRO 6000 Blackwell, RTX PRO 5000 Blackwell, RTX PRO 4500 Blackwell, RTX PRO 4000 Blackwell, RTX PRO 2000 Blackwell,
            RTX 5090, RTX 5080, RTX 5070 Ti, RTX 5070, RTX 5060 Ti, RTX 5060, RTX 5050]
    aliases: {RTX 6000 PRO Blackwell: RTX PRO 6000 Blackwell, RTX 5000 PRO Blackwell: RTX PRO 5000 Blackwell}
    evidence: documented
    source: [nvidia]
  - capability: 12.0
    names: [RTX PRO 3000 Blackwell, RTX PRO 1000 Blackwell, RTX PRO 500 Blackwell, RTX 6000D, RTX 5090 D]
    evidence: reported
    source: [driver]
  - capability: 11.0
    names: [Jetson T5000, Jetson T4000, Jetson AGX Thor]
    evidence: documented
    source: [nvidia]
  - {capability: 10.3, names: [B300], evidence: documented, source: [nvidia]}
  - {capability: 10.3, names: [GB300], platform: linux-aarch64, evidence: documented, source: [nvidia]}
  - {capability: 10.0, names: [B200], evidence: documented, source: [nvidia]}
  - {capability: 10.0, names: [GB200], platform: linux-aarch64, evidence: documented, source: [nvidia]}
  - {capability: 9.0, names: [H100, H200], evidence: documented, source: [nvidia]}
  - {capability: 9.0, names: [GH200], aliases: {Grace Hopper: GH200}, platform: linux-aarch64, evidence: documented, source: [nvidia]}
  - {capability: 9.0, names: [H800, H20], evidence: reported, source: [chips]}
  - capability: 8.9
    names: [L4, L40, L40S, RTX 6000 Ada, RTX 5000 Ada, RTX 4500 Ada, RTX 4000 Ada, RTX 2000 Ada,
            RTX 4090, RTX 4080, RTX 4070 Ti, RTX 4070, RTX 4060 Ti, RTX 4060, RTX 4050]
    evidence: documented
    source: [nvidia]
  - capability: 8.9
    names: [L20, L2, RTX 5880 Ada, RTX 3500 Ada, RTX 3000 Ada, RTX 2000E Ada, RTX 1000 Ada, RTX 500 Ada,
            RTX 4090 D, RTX 4080 SUPER, RTX 4070 Ti SUPER, RTX 4070 SUPER, RTX 3050 A]
    evidence: reported
    source: [driver]
  - capability: 8.7
    names: [Jetson AGX Orin, Jetson Orin NX, Jetson Orin Nano]
    aliases: {Orin (nvgpu): Jetson AGX Orin, Jetson Orin Nano Super: Jetson Orin Nano}
    evidence: documented
    source: [nvidia]
  - capability: 8.6
    names: [A40, A10, A16, A2, RTX A6000, RTX A5000, RTX A4000, RTX A3000, RTX A2000, RTX 3090]
    # Without its A, each of these numbers also names cards of other generations.
    aliases: {RTX 6000: RTX A6000, RTX 5000: RTX A5000, RTX 4000: RTX A4000, RTX 3000: RTX A3000, RTX 2000: RTX A2000}
    evidence: documented
    source: [nvidia]
  - capability: 8.6
    names: [A10G, A10M, RTX A5500, RTX A4500, RTX A4000H, RTX A1000, RTX A500, RTX A400, RTX 3090 Ti, RTX 3080 Ti, RTX 3080,
            RTX 3070 Ti, RTX 3070, RTX 3060 Ti, RTX 3060, RTX 3050 Ti, RTX 3050, RTX 2050, MX570, MX570 A, CMP 90HX, CMP 70HX]
    aliases: {RTX 4500: RTX A4500}
    evidence: reported
    source: [chips, driver]
  - {capability: 8.0, names: [A100, A30, A800, AX800], aliases: {A100-PG509-200: A100, PG509-210: A100, PG506-232: A100}, evidence: reported, source: [chips, driver]}
  - capability: 7.5
    names: [T4, Quadro RTX 8000, Quadro RTX 6000, Quadro RTX 5000, Quadro RTX 4000, Quadro RTX 3000, TITAN RTX,
            Quadro T2000, Quadro T1000, T1200, T600, T550, T500, T400, T400E,
            RTX 2080 Ti, RTX 2080 SUPER, RTX 2080, RTX 2070 SUPER, RTX 2070, RTX 2060 SUPER, RTX 2060,
            GTX 1660 Ti, GTX 1660 SUPER, GTX 1660, GTX 1650 Ti, GTX 1650 SUPER, GTX 1650, GTX 1630, MX550, MX450,
            CMP 50HX, CMP 40HX, CMP 30HX]
    aliases: {Quadro T1200: T1200, Quadro T600: T600, Quadro T550: T550, Quadro T500: T500, Quadro T400: T400}
    evidence: reported
    source: [chips, driver]
  - {capability: 7.5, names: [T4G], platform: linux-aarch64, evidence: reported, source: [chips, clouds]}
  - {capability: 7.2, names: [Jetson AGX Xavier, Jetson Xavier NX], evidence: documented, source: [nvidia]}
  - {capability: 7.0, names: [V100, Quadro GV100, TITAN V], evidence: documented, source: [nvidia]}
  - {capability: 7.0, names: [V100S], evidence: reported, source: [chips]}
  - {capability: 6.2, names: [Jetson TX2], evidence: documented, source: [nvidia]}
  - capability: 6.1
    names: [P40, P4, Quadro P6000, Quadro P5000, Quadro P4000, Quadro P2000, Quadro P1000, Quadro P600, Quadro P400,
            TITAN X, TITAN Xp, GTX 1080 Ti, GTX 1080, GTX 1070 Ti, GTX 1070, GTX 1060, GTX 1050 Ti, GTX 1050]
    aliases: {TITAN X (Pascal): TITAN X}
    evidence: documented
    source: [nvidia]
  - capability: 6.1
    names: [P6, Quadro P5200, Quadro P4200, Quadro P3200, Quadro P3000, Quadro P2200, Quadro P620, Quadro P520, Quadro P500,
            GT 1030, MX350, MX330, MX250, MX230, MX150, P102-100, P104-100, P106-100]
    evidence: reported
    source: [chips]
  - {capability: 6.0, names: [P100, Quadro GP100], evidence: documented, source: [nvidia]}
  - {capability: 5.3, names: [Jetson Nano], evidence: documented, source: [nvidia]}
  - capability: 5.2
    names: [M60, M40, Quadro M6000, Quadro M5000, Quadro M4000, Quadro M2000, GTX TITAN X, GTX 980 Ti, GTX 980, GTX 970, GTX 960, GTX 950]
    evidence: documented
    source: [nvidia]
  - {capability: 5.2, names: [M6, Tesla M4, Quadro M2200, GTX 980M, GTX 970M, GTX 965M], evidence: reported, source: [chips]}
  - capability: 5.0
    names: [Quadro K2200, Quadro K1200, Quadro K620, Quadro M5000M, Quadro M4000M, Quadro M3000M, Quadro M2000M, Quadro M1000M,
            GTX 750 Ti, GTX 750, GTX 960M, GTX 950M]
    evidence: documented
    source: [nvidia]
  # NVIDIA's page gives 5.2 for the Quadro M620, and its chip says 5.0. Code for the lower runs on either.
  - {capability: 5.0, names: [M10, Quadro M1200, Quadro M620, GTX 850M, GTX 745, 940MX, 940M, 930MX, 840M, MX130, MX110], evidence: reported, source: [chips]}
  - {capability: 3.7, names: [K80], evidence: reported, source: [chips]}
  - capability: 3.5
    names: [K40, K20, Quadro K6000, Quadro K5200, GTX TITAN, GTX TITAN Black, GTX TITAN Z, GTX 780 Ti, GTX 780]
    aliases: {K40m: K40, K40c: K40, K20m: K20, K20c: K20, K20X: K20, K20Xm: K20}
    evidence: reported
    source: [chips]

# A ROCm build serves a card only if it has that very target.
amd_cards:
  - {gfx: gfx950,  names: [MI355X, MI350X], evidence: reported, source: [amd-users]}
  - {gfx: gfx942,  names: [MI325X, MI300X, MI300A], aliases: {MI300: MI300X, MI300X VF: MI300X}, evidence: documented, source: [amd-specs]}
  - {gfx: gfx90a,  names: [MI250X, MI250, MI210], aliases: {MI250X/MI250: MI250X}, evidence: documented, source: [amd-specs]}
  - {gfx: gfx908,  names: [MI100], evidence: documented, source: [amd-specs]}
  - {gfx: gfx906,  names: [MI60, MI50, Radeon PRO VII, Radeon VII], evidence: documented, source: [amd-specs]}
  - {gfx: gfx900,  names: [MI25], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1201, names: [RX 9070 XT, RX 9070, RX 9070 GRE, Radeon AI PRO R9700], evidence: documented, source: [amd-windows]}
  - {gfx: gfx1200, names: [RX 9060 XT, RX 9060], evidence: documented, source: [amd-windows]}
  - {gfx: gfx1151, names: [Radeon 8060S], aliases: {Strix Halo: Radeon 8060S}, evidence: reported, source: [amd-users]}
  - {gfx: gfx1150, names: [Radeon 890M], evidence: reported, source: [amd-users]}
  - {gfx: gfx1103, names: [Radeon 780M], evidence: reported, source: [amd-users]}
  - {gfx: gfx1102, names: [RX 7600], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1101, names: [RX 7800 XT, RX 7700 XT, Radeon PRO W7700, Radeon PRO V710], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1100, names: [RX 7900 XTX, RX 7900 XT, RX 7900 GRE, Radeon PRO W7900, Radeon PRO W7800], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1032, names: [RX 6650 XT, RX 6600 XT, RX 6600, Radeon PRO W6600], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1031, names: [RX 6750 XT, RX 6700 XT, RX 6700], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1030, names: [RX 6950 XT, RX 6900 XT, RX 6800 XT, RX 6800, Radeon PRO W6800, Radeon PRO V620], evidence: documented, source: [amd-specs]}
  - {gfx: gfx1012, names: [Radeon PRO W5500], evidence: documented, source: [amd-specs]}

# Every XPU build is taken to serve all of these.
intel_cards:
  - {names: [Arc B580, Arc B570, Arc A770, Arc A750, Arc A580, Arc A380, Arc A310], evidence: reported, source: [xpu]}
  - names: [Max 1550, Max 1100]
    aliases: {Data Center GPU Max 1550: Max 1550, Data Center GPU Max 1100: Max 1100}
    platform: linux-64
    evidence: reported
    source: [xpu]

# Each pattern is a regular expression for the whole lower-case name. `problem` stands where no one GPU is meant.
instances:
  - cloud: AWS
    evidence: reported
    source: [clouds]
    types:
      - {pattern: '(ml\.)?p2(\.\w+)?', example: p2.xlarge, gpu: K80}
      - {pattern: '(ml\.)?p3(dn)?(\.\w+)?', example: p3.2xlarge, gpu: V100}
      - {pattern: '(ml\.)?p4de?(\.\w+)?', example: p4d.24xlarge, gpu: A100}
      - {pattern: '(ml\.)?p5(\.\w+)?', example: p5.48xlarge, gpu: H100}
      - {pattern: '(ml\.)?p5en?(\.\w+)?', example: p5en.48xlarge, gpu: H200}
      - {pattern: '(ml\.)?p6-b200(\.\w+)?', example: p6-b200.48xlarge, gpu: B200}
      - {pattern: '(ml\.)?p6-b300(\.\w+)?', example: p6-b300.48xlarge, gpu: B300}
      - {pattern: '(ml\.)?p6e-gb200(\.\w+)?', example: p6e-gb200.36xlarge, gpu: GB200}
      - {pattern: '(ml\.)?g4dn(\.\w+)?', example: g4dn.xlarge, gpu: T4}
      - {pattern: '(ml\.)?g5(\.\w+)?', example: g5.xlarge, gpu: A10G}
      - {pattern: 'g5g(\.\w+)?', example: g5g.xlarge, gpu: T4G}
      - {pattern: '(ml\.)?gr?6(\.\w+)?', example: g6.xlarge, gpu: L4}
      - {pattern: '(ml\.)?g6e(\.\w+)?', example: g6e.xlarge, gpu: L40S}
      - {pattern: '(ml\.)?g7(\.\w+)?', example: g7.2xlarge, gpu: RTX PRO 4500 Blackwell}
      - {pattern: '(ml\.)?g7e(\.\w+)?', example: g7e.2xlarge, gpu: RTX PRO 6000 Blackwell}
      - {pattern: 'g4ad(\.\w+)?', example: g4ad.xlarge, problem: "has an AMD Radeon Pro V520, which cannot run CUDA builds"}
  - cloud: Google
    evidence: reported
    source: [clouds]
    types:
      - {pattern: 'a2-(high|ultra|mega)gpu(-\w+)?', example: a2-highgpu-1g, gpu: A100}
      - {pattern: 'a3-(high|mega)gpu(-\w+)?', example: a3-highgpu-8g, gpu: H100}
      - {pattern: 'a3-ultragpu(-\w+)?', example: a3-ultragpu-8g, gpu: H200}
      - {pattern: 'a4-highgpu(-\w+)?', example: a4-highgpu-8g, gpu: B200}
      - {pattern: 'a4x-highgpu(-\w+)?', example: a4x-highgpu-4g, gpu: GB200}
      - {pattern: 'g2(-standard(-\d+)?)?', example: g2-standard-8, gpu: L4}
      - {pattern: 'n1(-[\w-]+)?', example: n1-standard-8, problem: "has no fixed GPU; name the one that you attach, such as T4"}
  - cloud: Azure
    evidence: reported
    source: [clouds]
    types:
      - {pattern: '(standard_)?nc(6|12|24r?)', example: Standard_NC6, gpu: K80}
      - {pattern: '(standard_)?nc\d*r?s_v2', example: Standard_NC6s_v2, gpu: P100}
      - {pattern: '(standard_)?nc\d*r?s_v3', example: Standard_NC6s_v3, gpu: V100}
      - {pattern: '(standard_)?nc\d*as_t4_v3', example: Standard_NC4as_T4_v3, gpu: T4}
      - {pattern: '(standard_)?nv\d*adm?s_a10_v5', example: Standard_NV36ads_A10_v5, gpu: A10}
      - {pattern: '(standard_)?n[cd]\d*[a-z]*_a100_v4', example: Standard_NC24ads_A100_v4, gpu: A100}
      - {pattern: '(standard_)?nd96asr_v4', example: Standard_ND96asr_v4, gpu: A100}
      - {pattern: '(standard_)?n[cd]\d*[a-z]*_h100_v5', example: Standard_ND96isr_H100_v5, gpu: H100}
      - {pattern: '(standard_)?nd\d*[a-z]*_h200_v5', example: Standard_ND96isr_H200_v5, gpu: H200}
      - {pattern: '(standard_)?nd\d*[a-z]*_(ndr_)?gb200_v6', example: Standard_ND128isr_NDR_GB200_v6, gpu: GB200}
