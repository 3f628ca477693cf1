# What scripts/survey_imports.py and scripts/trial.py run. docs/reference/neighbours.md has the method.
#
# work:   a few lines of the package's real work on the CPU, after `import torch`. They must suit every release.
# after:  surveyed packages that it depends on, listed earlier. Their failing releases are kept out of its runs.

# The packages of the trial.
trial: [transformers, accelerate, diffusers, peft, trl, sentence-transformers, datasets, safetensors, timm, einops,
        lightning, pytorch-lightning, torchmetrics, torch-geometric, torchao, bitsandbytes, kornia, ultralytics,
        open-clip-torch, segmentation-models-pytorch, monai, gpytorch, pyro-ppl, stable-baselines3, tensordict,
        torchdata, speechbrain, faster-whisper, captum, opacus, pytorch-ignite, tensorboard]

# Errors that come of having no GPU, and count for nothing.
needs_gpu: 0 active drivers|Found no NVIDIA driver|libcuda\.so

# Errors whose remedy is known.
remedies:
- {failure: "No module named 'pkg_resources'", requires: setuptools<82}
- {failure: "No module named '(setuptools|distutils)'", requires: setuptools}
- {failure: Numpy is not available, requires: numpy}
- {failure: "NumPy 2\\.0 release|numpy\\.dtype size changed|numpy\\.core\\.multiarray failed|_ARRAY_API", requires: numpy<2}

# Modules that packages import without asking for them, and the package that holds each.
undeclared:
  PIL: pillow
  matplotlib: matplotlib
  numpy: numpy
  packaging: packaging
  pandas: pandas
  psutil: psutil
  pydantic: pydantic
  requests: requests
  scipy: scipy
  six: six
  tqdm: tqdm
  yaml: pyyaml

packages:
  transformers:
    work: |
      from transformers import BertConfig, BertModel, LlamaConfig, LlamaForCausalLM, Trainer, pipeline
      sizes = dict(vocab_size=32, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2)
      tokens = torch.ones(1, 4, dtype=torch.long)
      BertModel(BertConfig(**sizes))(tokens).last_hidden_state.sum().backward()
      LlamaForCausalLM(LlamaConfig(**sizes)).generate(tokens, max_new_tokens=2)
  accelerate:
    work: |
      from accelerate import Accelerator
      accelerator, model = Accelerator(cpu=True), torch.nn.Linear(2, 2)
      model, optimizer = accelerator.prepare(model, torch.optim.SGD(model.parameters(), 0.1))
      accelerator.backward(model(torch.ones(1, 2)).sum())
      optimizer.step()
  torchmetrics:
    work: |
      import torchmetrics
      torchmetrics.Accuracy(task="multiclass", num_classes=3)(torch.rand(4, 3), torch.tensor([0, 1, 2, 0]))
  timm:
    work: |
      import timm
      timm.create_model("resnet10t")(torch.rand(2, 3, 32, 32))
  safetensors:
    work: |
      from safetensors.torch import load, save
      load(save({"a": torch.ones(2)}))
  einops:
    work: |
      from einops.layers.torch import Rearrange
      Rearrange("a b -> b a")(torch.ones(2, 3))
  pytorch-lightning:
    after: [torchmetrics]
    work: |
      import pytorch_lightning as pl
      class Model(pl.LightningModule):
          def training_step(self, batch, index): return self.layer(batch).sum()
          def configure_optimizers(self): return torch.optim.SGD(self.parameters(), 0.1)
      model = Model()
      model.layer = torch.nn.Linear(2, 2)
      pl.Trainer(fast_dev_run=True, accelerator="cpu").fit(model, torch.utils.data.DataLoader(torch.ones(2, 2)))
  torch-geometric:
    work: |
      from torch_geometric.nn import GCNConv
      GCNConv(2, 2)(torch.ones(2, 2), torch.tensor([[0, 1], [1, 0]]))
  torchao:
    work: |
      import torchao.quantization
  bitsandbytes:
    work: |
      import bitsandbytes
      bitsandbytes.nn.Linear8bitLt(4, 4)
  kornia:
    work: |
      import kornia
      kornia.filters.gaussian_blur2d(torch.rand(1, 3, 8, 8), (3, 3), (1.0, 1.0))
  diffusers:
    work: |
      from diffusers import AutoencoderKL, DDPMScheduler, DiffusionPipeline, UNet2DModel
      blocks = dict(down_block_types=("DownBlock2D",), up_block_types=("UpBlock2D",), block_out_channels=(32,))
      sample = torch.rand(1, 3, 8, 8)
      DDPMScheduler().step(UNet2DModel(**blocks)(sample, 1).sample, 1, sample)
  lightning:
    after: [torchmetrics, pytorch-lightning]
    work: |
      import lightning.pytorch as pl
      class Model(pl.LightningModule):
          def training_step(self, batch, index): return self.layer(batch).sum()
          def configure_optimizers(self): return torch.optim.SGD(self.parameters(), 0.1)
      model = Model()
      model.layer = torch.nn.Linear(2, 2)
      pl.Trainer(fast_dev_run=True, accelerator="cpu").fit(model, torch.utils.data.DataLoader(torch.ones(2, 2)))
  ultralytics:
    work: |
      from ultralytics import YOLO
      YOLO("yolov8n.yaml").model(torch.rand(1, 3, 64, 64))
  open-clip-torch:
    after: [timm]
    work: |
      import open_clip
      open_clip.tokenize(["a cat"])
      open_clip.ClipLoss()(torch.rand(2, 4), torch.rand(2, 4), 1.0)
  segmentation-models-pytorch:
    after: [timm]
    work: |
      import segmentation_models_pytorch as smp
      smp.Unet("resnet18", encoder_weights=None)(torch.rand(2, 3, 32, 32))
  monai:
    work: |
      from monai.networks.nets import UNet
      UNet(2, 1, 1, (4, 8), (2,))(torch.rand(1, 1, 8, 8))
  gpytorch:
    work: |
      import gpytorch
      gpytorch.kernels.RBFKernel()(torch.rand(4, 2)).to_dense()
  pyro-ppl:
    work: |
      import pyro, pyro.infer
      pyro.sample("x", pyro.distributions.Normal(0.0, 1.0))
  stable-baselines3:
    work: |
      from stable_baselines3 import PPO
      PPO("MlpPolicy", "CartPole-v1", n_steps=8, batch_size=8, n_epochs=1, device="cpu").learn(8)
  tensordict:
    work: |
      from tensordict import TensorDict
      TensorDict({"a": torch.ones(2, 3)}, [2])[0].clone()
  torchdata:
    work: |
      import importlib, pkgutil, torchdata
      for module in pkgutil.iter_modules(torchdata.__path__):
          if module.name in ("datapipes", "stateful_dataloader", "nodes"):
              importlib.import_module(f"torchdata.{module.name}")
  peft:
    after: [transformers, accelerate]
    work: |
      from peft import LoraConfig, get_peft_model
      from transformers import BertConfig, BertModel
      sizes = dict(vocab_size=32, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2)
      get_peft_model(BertModel(BertConfig(**sizes)), LoraConfig(target_modules=["query"]))(torch.ones(1, 4).long())
  sentence-transformers:
    after: [transformers]
    work: |
      from sentence_transformers import SentenceTransformer, models, util
      from transformers import BertConfig, BertModel
      BertModel(BertConfig(vocab_size=32, hidden_size=16, num_hidden_layers=1, num_attention_heads=2))
      SentenceTransformer(modules=[models.Pooling(4)], device="cpu")
      util.cos_sim(torch.rand(2, 4), torch.rand(2, 4))
  trl:
    after: [transformers, accelerate]
    work: |
      from trl import DPOTrainer, SFTTrainer
  speechbrain:
    work: |
      from speechbrain.lobes.features import Fbank
      Fbank()(torch.rand(1, 1600))
  pyannote-audio:
    after: [torchmetrics, pytorch-lightning, lightning]
    work: |
      from pyannote.audio import Pipeline
      from pyannote.audio.models.segmentation import PyanNet
      PyanNet()
  faster-whisper:
    work: |
      from faster_whisper import WhisperModel
      from faster_whisper.feature_extractor import FeatureExtractor
      FeatureExtractor()
  datasets:
    work: |
      import datasets
      datasets.Dataset.from_dict({"a": [1, 2]}).with_format("torch")[0]
  captum:
    work: |
      from captum.attr import IntegratedGradients
      IntegratedGradients(torch.nn.Linear(2, 2)).attribute(torch.ones(1, 2), target=0)
  opacus:
    work: |
      from opacus import GradSampleModule, PrivacyEngine
      GradSampleModule(torch.nn.Linear(2, 2))(torch.ones(2, 2)).sum().backward()
  pytorch-ignite:
    work: |
      import ignite.handlers, ignite.metrics
      from ignite.engine import Engine
      Engine(lambda engine, batch: batch).run([1, 2])
  skorch:
    work: |
      from skorch import NeuralNetRegressor
      NeuralNetRegressor(torch.nn.Linear(2, 1), max_epochs=1, train_split=None).fit(torch.rand(4, 2), torch.rand(4, 1))
  torchinfo:
    work: |
      import torchinfo
      torchinfo.summary(torch.nn.Linear(2, 2), (1, 2))
  torchsde:
    work: |
      import torchsde
      torchsde.BrownianInterval(0.0, 1.0, size=(1, 1))(0.0, 0.5)
  torchdiffeq:
    work: |
      import torchdiffeq
      torchdiffeq.odeint(lambda t, y: -y, torch.ones(1), torch.tensor([0.0, 1.0]))
  mmengine:
    work: |
      from mmengine.optim import build_optim_wrapper
      from mmengine.runner import Runner
      build_optim_wrapper(torch.nn.Linear(2, 2), dict(optimizer=dict(type="SGD", lr=0.1)))
  e3nn:
    work: |
      from e3nn import o3
      o3.Linear("1x0e", "1x0e")(torch.ones(1, 1))
  pytorch-metric-learning:
    work: |
      from pytorch_metric_learning import losses
      losses.TripletMarginLoss()(torch.rand(4, 2), torch.tensor([0, 0, 1, 1]))
  torchtext:
    work: |
      from torchtext.vocab import build_vocab_from_iterator
      build_vocab_from_iterator([["a", "b"]])
  vector-quantize-pytorch:
    work: |
      from vector_quantize_pytorch import VectorQuantize
      VectorQuantize(dim=4, codebook_size=4)(torch.rand(1, 4, 4))
  compressed-tensors:
    after: [transformers]
    work: |
      from compressed_tensors.quantization import QuantizationArgs
      QuantizationArgs()
  optimum-quanto:
    work: |
      from optimum.quanto import qint8, quantize
      quantize(torch.nn.Sequential(torch.nn.Linear(4, 4)), weights=qint8)
  liger-kernel:
    work: |
      import liger_kernel.ops.rms_norm, liger_kernel.ops.cross_entropy
  silero-vad:
    work: |
      from silero_vad import load_silero_vad
      load_silero_vad()(torch.zeros(512), 16000)
  torch-audiomentations:
    work: |
      from torch_audiomentations import Gain
      Gain(p=1.0)(torch.rand(1, 1, 160), sample_rate=16000)
  easyocr:
    work: |
      import easyocr
      from easyocr.craft import CRAFT
  spandrel:
    work: |
      import spandrel
      spandrel.ModelLoader()
  torchio:
    work: |
      import torchio
      torchio.ScalarImage
  torcheval:
    work: |
      from torcheval.metrics import BinaryAccuracy
      BinaryAccuracy().update(torch.rand(4), torch.ones(4)).compute()
  pytorch-msssim:
    work: |
      import pytorch_msssim
      pytorch_msssim.ssim(torch.rand(1, 1, 16, 16), torch.rand(1, 1, 16, 16))
  webdataset:
    work: |
      import webdataset
      webdataset.DataPipeline(webdataset.SimpleShardList(["a.tar"]))
  schedulefree:
    work: |
      import schedulefree
      schedulefree.AdamWScheduleFree(torch.nn.Linear(2, 2).parameters()).train()
  lion-pytorch:
    work: |
      from lion_pytorch import Lion
      Lion(torch.nn.Linear(2, 2).parameters()).step()
  pytorch-optimizer:
    work: |
      from pytorch_optimizer import AdamP
      AdamP(torch.nn.Linear(2, 2).parameters()).step()
  tensorboard:
    work: |
      import tensorboard.default
      from torch.utils.tensorboard import SummaryWriter
      SummaryWriter("runs").add_scalar("loss", 1.0)
  botorch:
    after: [gpytorch, pyro-ppl]
    work: |
      from botorch.models import SingleTaskGP
      SingleTaskGP(torch.rand(4, 2).double(), torch.rand(4, 1).double()).posterior(torch.rand(1, 2).double())
  torchrl:
    after: [tensordict]
    work: |
      from torchrl.data import ListStorage, ReplayBuffer
      ReplayBuffer(storage=ListStorage(4)).add(torch.ones(2))
  stanza:
    work: |
      import stanza
      stanza.Document([])
  fastai:
    work: |
      from fastai.basics import Learner
      from fastai.vision.all import xresnet18
      xresnet18()(torch.rand(2, 3, 32, 32))
  optimum:
    after: [transformers]
    work: |
      import optimum.utils, optimum.modeling_base
  autoawq:
    after: [transformers, accelerate]
    work: |
      from awq import AutoAWQForCausalLM
  auto-gptq:
    after: [transformers, accelerate, peft]
    work: |
      from auto_gptq import AutoGPTQForCausalLM
  ultralytics-thop:
    work: |
      import thop
      thop.profile(torch.nn.Linear(2, 2), (torch.ones(1, 2),))
  ema-pytorch:
    work: |
      from ema_pytorch import EMA
      EMA(torch.nn.Linear(2, 2)).update()
  rotary-embedding-torch:
    work: |
      from rotary_embedding_torch import RotaryEmbedding
      RotaryEmbedding(dim=4).rotate_queries_or_keys(torch.rand(1, 1, 4, 8))
